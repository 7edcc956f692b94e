import { LRUCache } from 'lru-cache';
import { contentText } from '@/core/dialects/parts';
import type { Found, Importer } from '@/core/importers/importer';
import { asNumber, asObject, asText, isObject, type JsonObject } from '@/core/json';
import { addLine, blocksOf, type ClaudeCall, claudeRecord, SYNTHETIC } from './claude-code-call';
import { estimatedDuration } from './logged-call';
import { NewInput } from './new-input';
import { OpenCalls } from './open-calls';

/** Lines that may open a log, and name no session. */
const SESSIONLESS_TYPES = new Set(['summary', 'file-history-snapshot']);

/** Claude Code's `projects/<project>/<session>.jsonl`, and its sub-agents' logs. */
export class ClaudeCodeLog implements Importer {
  private readonly calls = new OpenCalls<ClaudeCall>(claudeRecord);
  /** By conversation: the main one, and each sub-agent's. */
  private readonly inputs = new LRUCache<string, NewInput<JsonObject>>({ max: 200 });
  /** Old inline sub-agents have no id; only the chain of `parentUuid` tells them apart. */
  private readonly chainRoots = new LRUCache<string, string>({ max: 2000 });
  private seen = false;

  recognises(entry: JsonObject): boolean {
    if (typeof entry.type !== 'string') return false;
    const isTurn = (entry.type === 'assistant' || entry.type === 'user') && isObject(entry.message);
    return this.seen || isTurn || typeof entry.sessionId === 'string' || SESSIONLESS_TYPES.has(entry.type);
  }

  read(entry: JsonObject, line: number): Found[] {
    this.seen = true;
    const input = this.inputOf(entry);
    const { data, attachment } = entry;
    if (entry.type === 'assistant') return this.readReply(entry, line, input);
    if (entry.type === 'user') this.readInput(entry, input);
    if (isObject(attachment) && attachment.type === 'skill_listing') {
      input.add({ role: 'user', content: `The following skills are available:\n\n${contentText(attachment.content)}` });
    }
    if (isObject(data) && data.type === 'agent_progress') {
      const agentId = data.agentId ?? entry.parentToolUseID;
      const { sessionId, cwd, timestamp } = entry;
      return this.read({ sessionId, cwd, timestamp, agentId, ...asObject(data.message) }, line);
    }
    return [];
  }

  flush(): Found[] {
    return this.calls.flush();
  }

  private inputOf(entry: JsonObject): NewInput<JsonObject> {
    const agent = asText(entry.agentId) ?? (entry.isSidechain === true ? this.chainRoot(entry) : '');
    const key = `${entry.sessionId}/${agent}`;
    const input = this.inputs.get(key) ?? new NewInput();
    this.inputs.set(key, input);
    return input;
  }

  private chainRoot(entry: JsonObject): string {
    const root = this.chainRoots.get(String(entry.parentUuid)) ?? String(entry.uuid);
    this.chainRoots.set(String(entry.uuid), root);
    return root;
  }

  private readReply(entry: JsonObject, line: number, input: NewInput<JsonObject>): Found[] {
    const message = asObject(entry.message);
    if (message.model === SYNTHETIC && entry.isApiErrorMessage !== true) return [];
    const id = asText(message.id) ?? asText(entry.requestId) ?? asText(entry.uuid);
    if (!id || !isObject(entry.message)) return [{ line, reason: 'This Claude Code reply has no message or no id.' }];
    const call = this.calls.get(id) ?? {
      id,
      line,
      entry,
      request: input.take(),
      content: [],
      tool_calls: [],
      stop_reason: null,
      asked_at: new Map(),
    };
    addLine(call, entry);
    return this.calls.put(call);
  }

  private readInput(entry: JsonObject, input: NewInput<JsonObject>): void {
    const { content } = asObject(entry.message);
    if (content) input.add({ role: 'user', content });
    const details = asObject(entry.toolUseResult);
    const measured = asNumber(details.durationMs ?? details.totalDurationMs);
    for (const block of blocksOf(content)) {
      const asked = block.type === 'tool_result' ? this.calls.toolCall(block.tool_use_id) : undefined;
      if (!asked) continue;
      const result = contentText(block.content);
      const duration =
        measured === null
          ? estimatedDuration(asked.call.asked_at.get(block.tool_use_id), entry.timestamp)
          : { duration_ms: measured };
      Object.assign(asked.tool, { result, error: block.is_error === true }, duration);
    }
  }
}
