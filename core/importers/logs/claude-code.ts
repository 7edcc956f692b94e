import { LRUCache } from 'lru-cache';
import { contentText } from '@/core/dialects/parts';
import type { Found, Importer } from '@/core/importers/importer';
import { asNumber, asObject, asText, isObject, type JsonObject } from '@/core/json';
import type { LogNotes } from '@/core/records/events';
import { type Checkout, checkoutOf } from './checkout';
import {
  addLine,
  blocksOf,
  CallIds,
  type ClaudeCall,
  claudeRecord,
  continues,
  type Since,
  SYNTHETIC,
} from './claude-code-call';
import { closingNotes, estimatedDuration, noteClientTexts } from './logged-call';
import { NewInput, OpenCalls } from './open-calls';

/** Lines that may open a log, and name no session. */
const SESSIONLESS_TYPES = new Set(['summary', 'file-history-snapshot']);

function textsOf(content: unknown): string[] {
  return blocksOf(content).flatMap(({ type, text }) => (type === 'text' ? (asText(text) ?? []) : []));
}

/** The main conversation of a session, or a sub-agent's. */
interface Conversation {
  /** Empty for the main one. */
  agent: string;
  /** What the next call is to note, or the last one if none follows. */
  notes: LogNotes;
  input: NewInput<JsonObject>;
  last: ClaudeCall | undefined;
  since: Since;
}

/** Claude Code's `projects/<project>/<session>.jsonl`, and its sub-agents' logs. */
export class ClaudeCodeLog implements Importer {
  private readonly calls = new OpenCalls<ClaudeCall>(claudeRecord);
  private readonly ids = new CallIds();
  private readonly conversations = new LRUCache<string, Conversation>({ max: 200 });
  /** Old inline sub-agents have no id; only the chain of `parentUuid` tells them apart. */
  private readonly chainRoots = new LRUCache<string, string>({ max: 2000 });
  /** By session. A line's own `cwd` follows the agent into subfolders and out of the repository. */
  private readonly checkouts = new LRUCache<string, Checkout>({ max: 200 });
  private title = '';
  /** The person has named the session, so the client's own titles no longer count. */
  private named = false;
  private seen = false;

  recognises(entry: JsonObject): boolean {
    if (typeof entry.type !== 'string') return false;
    const isTurn = (entry.type === 'assistant' || entry.type === 'user') && isObject(entry.message);
    return this.seen || isTurn || typeof entry.sessionId === 'string' || SESSIONLESS_TYPES.has(entry.type);
  }

  read(entry: JsonObject, line: number): Found[] {
    this.seen = true;
    const conversation = this.conversationOf(entry);
    const { data, attachment } = entry;
    const session = String(entry.sessionId);
    if (!this.checkouts.has(session)) this.checkouts.set(session, checkoutOf(entry.cwd));
    if (entry.type === 'assistant') return this.readReply(entry, line, conversation);
    if (entry.type === 'user') this.readInput(entry, conversation);
    if (isObject(attachment) && attachment.type === 'skill_listing') {
      conversation.input.add({
        role: 'user',
        content: `The following skills are available:\n\n${contentText(attachment.content)}`,
      });
    }
    // What the person types while the agent is at work goes with its next request.
    if (isObject(attachment) && attachment.type === 'queued_command' && attachment.commandMode === 'prompt')
      conversation.input.add({ role: 'user', content: attachment.prompt });
    if (entry.type === 'custom-title') this.named = true;
    const title = asText(this.named ? entry.customTitle : entry.aiTitle);
    if (title && title !== this.title) this.title = conversation.notes.title = title;
    if (entry.subtype === 'compact_boundary') conversation.notes.compacted = true;
    if (isObject(data) && data.type === 'agent_progress') {
      const agentId = data.agentId ?? entry.parentToolUseID;
      const { sessionId, cwd, timestamp } = entry;
      return this.read({ sessionId, cwd, timestamp, agentId, ...asObject(data.message) }, line);
    }
    return [];
  }

  flush(): Found[] {
    const closed = [...this.conversations.values()].flatMap(({ agent, last, input, notes }) => {
      if (agent || !last) return [];
      const later = input.peek().flatMap(({ content }) => textsOf(content));
      const closing = closingNotes(last.notes, notes, later);
      if (!closing) return [];
      last.notes = closing;
      return this.calls.put(last);
    });
    return closed.concat(this.calls.flush());
  }

  private conversationOf(entry: JsonObject): Conversation {
    const agent = asText(entry.agentId) ?? (entry.isSidechain === true ? this.chainRoot(entry) : '');
    const key = `${entry.sessionId}/${agent}`;
    const conversation = this.conversations.get(key) ?? {
      agent,
      notes: {},
      input: new NewInput(),
      last: undefined,
      since: 'nothing',
    };
    this.conversations.set(key, conversation);
    return conversation;
  }

  private chainRoot(entry: JsonObject): string {
    const root = this.chainRoots.get(String(entry.parentUuid)) ?? String(entry.uuid);
    this.chainRoots.set(String(entry.uuid), root);
    return root;
  }

  private readReply(entry: JsonObject, line: number, conversation: Conversation): Found[] {
    const message = asObject(entry.message);
    if (message.model === SYNTHETIC && entry.isApiErrorMessage !== true) return [];
    const id = asText(message.id) ?? asText(entry.requestId) ?? asText(entry.uuid);
    if (!id || !isObject(entry.message)) return [{ line, reason: 'This Claude Code reply has no message or no id.' }];
    const { input, last, since } = conversation;
    const identity = last?.message_id === id && continues(last, entry, since) ? last : this.ids.of(id, entry);
    const known = this.calls.get(identity.id);
    // The lines of an earlier call have come again, and with them its request.
    if (known && known !== last) input.take();
    const call = known ?? {
      id: identity.id,
      source_id: identity.source_id,
      call_key: identity.call_key,
      message_id: id,
      line,
      entry,
      request: input.take(),
      agent: conversation.agent,
      checkout: this.checkouts.get(String(entry.sessionId)),
      notes: conversation.notes,
      content: [],
      tool_calls: [],
      stop_reason: null,
      asked_at: new Map(),
    };
    if (call.notes === conversation.notes) conversation.notes = {};
    addLine(call, entry);
    conversation.last = call;
    conversation.since = 'nothing';
    return this.calls.put(call);
  }

  private readInput(entry: JsonObject, conversation: Conversation): void {
    const { content } = asObject(entry.message);
    const blocks = blocksOf(content);
    if (content) conversation.input.add({ role: 'user', content });
    if (entry.isMeta === true) noteClientTexts(conversation.notes, textsOf(content));
    const fromTools = entry.isMeta === true || blocks.some(({ type }) => type === 'tool_result');
    if (conversation.since !== 'prompt') conversation.since = fromTools ? 'results' : 'prompt';
    const details = asObject(entry.toolUseResult);
    const measured = asNumber(details.durationMs ?? details.totalDurationMs);
    for (const block of blocks) {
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
