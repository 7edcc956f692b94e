import { LRUCache } from 'lru-cache';
import { parseTimestamp } from '@/core/captures/parse-timestamp';
import { isSummary } from '@/core/captures/user-prompts';
import { readGeminiUsage } from '@/core/dialects/gemini';
import { jsonText } from '@/core/dialects/parts';
import type { Found, Importer } from '@/core/importers/importer';
import { asArray, asObject, asText, isObject, type JsonObject, objectsIn } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import type { LogNotes } from '@/core/records/events';
import type { CaptureRecord, ToolCallRecord } from '@/core/records/record';
import { checkoutOf, projectLabels } from './checkout';
import { closingNotes, logNotes, noteStop, revisionOf, shortHash, skillRefs } from './logged-call';
import { NewInput, type OpenCall, OpenCalls } from './open-calls';

interface GeminiCall extends OpenCall, Pick<CaptureRecord, 'session' | 'project'> {
  agent?: string;
  /** The latest state of the logged message. */
  message: JsonObject;
  /** The logged tool calls, by the id of the message that holds them. */
  tools: Map<string, JsonObject[]>;
  /** Missing until the message has tokens, which show that it is a call. */
  request?: JsonObject[];
  notes: LogNotes;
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
function geminiRecord(call: GeminiCall): CaptureRecord | null {
  const { id, message, request, session, agent, project, tool_calls } = call;
  const { log_notes, count } = logNotes(call.notes);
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
    revision: revisionOf(usage, parts.length + count + Number(agent !== undefined), tool_calls),
    timestamp: parseTimestamp(message.timestamp),
    session,
    agent,
    project,
    log_notes,
    model,
    usage,
    request: { contents: request },
    response: { modelVersion: model, candidates: [{ content: { role: 'model', parts } }] },
    tool_calls,
    skills: skillRefs(tool_calls),
  };
}

const OPERATIONS = ['$set', '$patch', '$rewindTo'];

/** What the CLI tells the person, as an `info` message. */
const CANCELLED = /^(?:Request cancelled|User cancelled the request)\./;
const COMPRESSED = /^Context compressed from /;
/** A sub-agent's log lies in a folder that is named after the session which started it. */
const PARENT_FOLDER = /(?:^|[\\/])chats[\\/]([^\\/]+)[\\/][^\\/]+$/;
const MOST_UNSENT = 20;

function textOf(content: unknown): string {
  return partsOf(content)
    .flatMap(({ text }) => asText(text) ?? [])
    .join('\n');
}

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
  /** The ids of the messages that are not the model's, which may be written again. */
  private readonly prompts = new LRUCache<string, true>({ max: 1000 });
  private labels: Pick<GeminiCall, 'session' | 'agent' | 'project'> | null = null;
  private last: GeminiCall | null = null;
  /** The messages whose tool results the next request carries. */
  private unsent: GeminiCall[] = [];
  /** What the next call is to note, or the last one if none follows. */
  private notes: LogNotes = {};

  constructor(private readonly file: string = '') {}

  recognises(entry: JsonObject): boolean {
    if ('request' in entry || 'calls' in entry) return false;
    if (isHeader(entry) || OPERATIONS.some((key) => key in entry)) return true;
    return (
      !('messages' in entry) && (entry.type === 'gemini' || (this.labels !== null && typeof entry.type === 'string'))
    );
  }

  read(entry: JsonObject, line: number): Found[] {
    const closed = isHeader(entry) ? this.readHeader(entry) : [];
    const { messages: history, summary = entry.summary } = asObject(entry.$set);
    if (asText(summary) && !this.labels?.agent) this.notes.title = String(summary);
    this.skipCopies(objectsIn(history));
    const messages = entry.type ? [entry] : objectsIn(entry.messages ?? history);
    return closed.concat(messages.flatMap((message) => this.readMessage(message, line)));
  }

  flush(): Found[] {
    return this.noteEnd().concat(this.calls.flush());
  }

  private noteEnd(): Found[] {
    const { last } = this;
    const later = this.input.peek().map(({ parts }) => textOf(parts));
    const closing = last && closingNotes(last.notes, this.notes, later);
    return closing ? this.calls.put(Object.assign(last, { notes: closing })) : [];
  }

  private readHeader({ sessionId, kind, startTime, directories, projectHash }: JsonObject): Found[] {
    const closed = this.noteEnd();
    // The log names its working folder only by a hash. A sub-agent's has the folder, but is of the same project.
    const folder = kind === 'subagent' ? undefined : checkoutOf(asArray(directories)[0]);
    const project = projectLabels(folder).project ?? asText(projectHash)?.slice(0, 12);
    const own = asText(sessionId) ?? undefined;
    this.labels =
      kind === 'subagent'
        ? { session: PARENT_FOLDER.exec(this.file)?.[1] ?? own, agent: shortHash([own, startTime]), project }
        : { session: own, project };
    [this.last, this.unsent, this.notes] = [null, [], {}];
    this.prompts.clear();
    this.input.take();
    return closed;
  }

  /** A compaction writes the history anew: its summary, and then the messages that it keeps, under new ids. */
  private skipCopies(history: JsonObject[]): void {
    const summary = history.findIndex(({ type, content }) => type === 'user' && isSummary(textOf(content)));
    if (summary < 0 || this.prompts.has(String(history[summary]?.id))) return;
    for (const { id } of history.slice(summary + 1)) this.prompts.set(String(id), true);
  }

  private readMessage(message: JsonObject, line: number): Found[] {
    if (message.type === 'gemini') return this.readReply(message, line);
    if (this.prompts.has(String(message.id))) return [];
    if (asText(message.id)) this.prompts.set(String(message.id), true);
    const parts = partsOf(message.content).filter((part) => !part.functionResponse);
    if (message.type === 'user' && parts.length > 0) this.input.add({ role: 'user', parts });
    if (message.type === 'info' && CANCELLED.test(textOf(parts))) noteStop(this.notes, this.input.peek());
    if (message.type === 'info' && COMPRESSED.test(textOf(parts))) this.notes.compacted = true;
    return [];
  }

  private readReply(message: JsonObject, line: number): Found[] {
    const id = asText(message.id) ?? `${this.labels?.session}/${message.timestamp}`;
    const tools = objectsIn(message.toolCalls);
    // The CLI may log a reply's tool calls as a second message, which has no tokens of its own.
    const continues = !message.tokens && !message.content && tools.length > 0 && this.input.isEmpty;
    const continued = continues && this.unsent.at(-1) === this.last ? this.last : undefined;
    const call = this.calls.get(id) ?? continued ?? this.openCall(id, line);
    if (call.id === id) call.message = { ...message, tokens: message.tokens ?? call.message.tokens };
    if (call.message.tokens && !call.request) this.takeRequest(call);
    call.tools.set(id, tools);
    call.tool_calls = [...call.tools.values()].flat().map(toolCallOf);
    return this.calls.put(call);
  }

  private openCall(id: string, line: number): GeminiCall {
    const call = { id, line, ...this.labels, message: {}, tools: new Map(), tool_calls: [], notes: {} };
    this.unsent = [...this.unsent.slice(-MOST_UNSENT), call];
    return call;
  }

  private takeRequest(call: GeminiCall): void {
    const results = this.unsent
      .flatMap((earlier) => (earlier === call ? [] : [...earlier.tools.values()].flat()))
      .flatMap((tool) => partsOf(tool.result));
    call.request = [...(results.length > 0 ? [{ role: 'user', parts: results }] : []), ...this.input.take()];
    call.notes = this.notes;
    [this.last, this.unsent, this.notes] = [call, [call], {}];
  }
}
