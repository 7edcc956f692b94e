import { LRUCache } from 'lru-cache';
import { parseTimestamp } from '@/core/captures/parse-timestamp';
import { readGeminiUsage } from '@/core/dialects/gemini';
import { jsonText } from '@/core/dialects/parts';
import type { Found, Importer } from '@/core/importers/importer';
import { asArray, asObject, asText, isObject, type JsonObject, objectsIn } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import type { CaptureRecord, ToolCallRecord } from '@/core/records/record';
import { checkoutOf, projectLabels } from './checkout';
import { revisionOf, skillRefs } from './logged-call';
import { NewInput, type OpenCall, OpenCalls } from './open-calls';

interface GeminiCall extends OpenCall, Pick<CaptureRecord, 'session' | 'project'> {
  /** The latest state of the logged message. */
  message: JsonObject;
  /** The logged tool calls, by the id of the message that holds them. */
  tools: Map<string, JsonObject[]>;
  request: JsonObject[];
}

/** Content is a string, a part, or a list of either. */
function partsOf(content: unknown): JsonObject[] {
  const parts = [content].flat().map((part) => (asText(part) ? { text: part } : part));
  return parts.filter(isObject);
}

function toolCallOf(tool: JsonObject): ToolCallRecord {
  const call = { id: asText(tool.id) ?? undefined, name: asText(tool.name) ?? 'unknown', arguments: tool.args };
  const failed = tool.status === 'error' || tool.status === 'cancelled';
  if (!tool.result && !failed) return call;
  const parts = partsOf(tool.result);
  const answer = asObject(asObject(parts.find((part) => part.functionResponse)?.functionResponse).response);
  const result = jsonText(answer.error ?? answer.output ?? parts[0]?.text ?? tool.resultDisplay ?? answer);
  if (failed || answer.error !== undefined) return { ...call, result, error: true };
  // A command that ran is a "success" whatever its exit code, which only its output tells.
  return tool.name === 'run_shell_command' ? { ...call, result } : { ...call, result, error: false };
}

function usageOf(tokens: JsonObject): Usage | null {
  const usageMetadata = {
    promptTokenCount: tokens.input,
    cachedContentTokenCount: tokens.cached,
    toolUsePromptTokenCount: tokens.tool,
    candidatesTokenCount: tokens.output,
    thoughtsTokenCount: tokens.thoughts,
  };
  return readGeminiUsage({ usageMetadata });
}

/** Null for a message without tokens, which is no call of its own: it is unfinished, or the CLI wrote it. */
function geminiRecord({ id, message, request, session, project, tool_calls }: GeminiCall): CaptureRecord | null {
  const usage = usageOf(asObject(message.tokens));
  if (!usage) return null;
  const model = asText(message.model) ?? undefined;
  const thoughts = asArray(message.thoughts).map(asObject);
  const parts = [
    ...thoughts.map(({ subject, description }) => ({
      thought: true,
      text: [subject, description].filter(Boolean).join('\n'),
    })),
    ...partsOf(message.content).filter((part) => !part.functionCall),
    ...tool_calls.map((tool) => ({ functionCall: { id: tool.id, name: tool.name, args: tool.arguments } })),
  ];
  return {
    id,
    origin: 'gemini-cli',
    dialect: 'gemini',
    revision: revisionOf(usage, parts.length, tool_calls),
    timestamp: parseTimestamp(message.timestamp),
    session,
    project,
    model,
    usage,
    request: { contents: request },
    response: { modelVersion: model, candidates: [{ content: { role: 'model', parts } }] },
    tool_calls,
    skills: skillRefs(tool_calls),
  };
}

const OPERATIONS = ['$set', '$patch', '$rewindTo'];

function isHeader(entry: JsonObject): boolean {
  return typeof entry.sessionId === 'string' && 'projectHash' in entry;
}

/**
 * Gemini CLI's `chats/session-*.json`, and the JSONL form: a header, then messages, each written again when it
 * changes. Rewinding and patching edit the history, but the calls were made and paid for, so they stay.
 */
export class GeminiCliLog implements Importer {
  private readonly calls = new OpenCalls<GeminiCall>(geminiRecord);
  private readonly input = new NewInput<JsonObject>();
  /** The ids of the user's messages, which may be written again. */
  private readonly prompts = new LRUCache<string, true>({ max: 1000 });
  private labels: Pick<GeminiCall, 'session' | 'project'> | null = null;
  /** The call whose tool results the next request carries. */
  private last: GeminiCall | null = null;

  recognises(entry: JsonObject): boolean {
    if ('request' in entry || 'calls' in entry) return false;
    if (isHeader(entry) || OPERATIONS.some((key) => key in entry)) return true;
    return (
      !('messages' in entry) && (entry.type === 'gemini' || (this.labels !== null && typeof entry.type === 'string'))
    );
  }

  read(entry: JsonObject, line: number): Found[] {
    if (isHeader(entry)) {
      // The log names its working folder only by a hash.
      const project =
        projectLabels(checkoutOf(asArray(entry.directories)[0])).project ?? asText(entry.projectHash)?.slice(0, 12);
      this.labels = { session: asText(entry.sessionId) ?? undefined, project };
      this.last = null;
      this.prompts.clear();
      this.input.take();
    }
    const messages = entry.type ? [entry] : asArray(entry.messages ?? asObject(entry.$set).messages);
    return messages.filter(isObject).flatMap((message) => this.readMessage(message, line));
  }

  flush(): Found[] {
    return this.calls.flush();
  }

  private readMessage(message: JsonObject, line: number): Found[] {
    if (message.type === 'user' && !this.prompts.has(String(message.id))) {
      if (asText(message.id)) this.prompts.set(String(message.id), true);
      const parts = partsOf(message.content).filter((part) => !part.functionResponse);
      if (parts.length > 0) this.input.add({ role: 'user', parts });
    }
    if (message.type !== 'gemini') return [];
    const id = asText(message.id) ?? `${this.labels?.session}/${message.timestamp}`;
    const tools = objectsIn(message.toolCalls);
    // The CLI may log a reply's tool calls as a second message, which has no tokens of its own.
    const continues = !message.tokens && !message.content && tools.length > 0 && this.input.isEmpty;
    const continued = continues && this.last?.message.tokens ? this.last : undefined;
    const call = this.calls.get(id) ?? continued ?? this.openCall(id, line);
    if (call.id === id) call.message = { ...message, tokens: message.tokens ?? call.message.tokens };
    call.tools.set(id, tools);
    call.tool_calls = [...call.tools.values()].flat().map(toolCallOf);
    return this.calls.put(call);
  }

  private openCall(id: string, line: number): GeminiCall {
    const results = [...(this.last?.tools.values() ?? [])].flat().flatMap((tool) => partsOf(tool.result));
    const request = [...(results.length > 0 ? [{ role: 'user', parts: results }] : []), ...this.input.take()];
    this.last = { id, line, ...this.labels, message: {}, tools: new Map(), request, tool_calls: [] };
    return this.last;
  }
}
