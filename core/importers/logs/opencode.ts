import { LRUCache } from 'lru-cache';
import { parseTimestamp } from '@/core/captures/parse-timestamp';
import { toolOutcome } from '@/core/clients/opencode-parts';
import { usageOfCounts } from '@/core/dialects/named-usage';
import { contentText, jsonText } from '@/core/dialects/parts';
import { checkedRecord } from '@/core/importers/capture-lines';
import type { Found, Importer } from '@/core/importers/importer';
import { asArray, asNumber, asObject, asText, isObject, type JsonObject, objectsIn } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import type { LogNotes } from '@/core/records/events';
import type { CaptureRecord, ToolCallRecord } from '@/core/records/record';
import { asCount } from '@/core/records/usage';
import { type Checkout, checkoutOf, projectLabels } from './checkout';
import {
  closingNotes,
  logNotes,
  minorRevision,
  noteClientTexts,
  noteStop,
  revisionOf,
  shortHash,
  skillRefs,
} from './logged-call';
import { NewInput } from './open-calls';

interface Session {
  /** A sub-agent's calls belong to the session that started it. */
  root: string | undefined;
  agent: string | undefined;
  checkout: Checkout | undefined;
  created: number;
}

/** opencode counts the cache apart from the input. Whether reasoning is apart from the output, only its total tells. */
function usageOf(tokens: JsonObject): Usage | null {
  const cache = asObject(tokens.cache);
  const counts = [tokens.input, tokens.output, tokens.reasoning, cache.read, cache.write];
  const [input = 0, output = 0, reasoning = 0, read = 0, written = 0] = counts.map((count) => asCount(count) ?? 0);
  const rest = input + read + written + output;
  if (rest + reasoning === 0) return null;
  const apart = (asCount(tokens.total) ?? 0) >= rest + reasoning;
  return usageOfCounts({ input, read, written, reasoning, output: apart ? output + reasoning : output }, true);
}

function textOf(parts: JsonObject[], type: string): string {
  return parts.flatMap((part) => (part.type === type && !part.ignored ? (asText(part.text) ?? []) : [])).join('\n');
}

function promptOf(parts: JsonObject[]): JsonObject[] {
  return parts.flatMap(({ type, text, prompt, mime, ignored }) => {
    if (type === 'file') return { type: String(mime).startsWith('image/') ? 'image_url' : 'file' };
    return asText(text ?? prompt) && !ignored ? { type: 'text', text: text ?? prompt } : [];
  });
}

function toolCallOf(part: JsonObject): ToolCallRecord {
  const { status, input } = asObject(part.state);
  const call = { id: asText(part.callID) ?? undefined, name: asText(part.tool) ?? 'unknown', arguments: input };
  if (status !== 'completed' && status !== 'error') return call;
  const { result, error, duration_ms } = toolOutcome(part);
  return { ...call, result, error: error ?? false, duration_ms };
}

/** A message's parts, call by call: each ends in a `step-finish` with its tokens. */
function stepsOf(parts: JsonObject[]): JsonObject[][] {
  const steps: JsonObject[][] = [[]];
  for (const part of parts) {
    steps.at(-1)?.push(part);
    if (part.type === 'step-finish') steps.push([]);
  }
  return steps;
}

/** Null for a reply that the user stopped, and for the client's own verdicts on a reply. */
function errorResponse({ name, data }: JsonObject): JsonObject | null {
  const { statusCode, message = name } = asObject(data);
  if (name !== 'APIError' && name !== 'ProviderAuthError' && name !== 'ContextOverflowError') return null;
  const status = asNumber(statusCode) ?? (name === 'APIError' ? 500 : name === 'ProviderAuthError' ? 401 : 400);
  return { status, body: { error: { type: name, message } } };
}

/** The title of a session that has not been given one. */
const UNTITLED = /^(?:New|Child) session - \d{4}-/;

/** The newest call of a session, to which what follows it may add. */
interface LastCall {
  line: number;
  record: CaptureRecord;
  notes: LogNotes;
  /** It has been given out as it stands. */
  given?: true;
}

/** What `opencode export` prints, and its database in the same shape. A message there is written whole. */
export class OpencodeLog implements Importer {
  private readonly roots = new LRUCache<string, string>({ max: 10_000 });
  private readonly input = new NewInput<JsonObject>();
  private session: Session = { root: undefined, agent: undefined, checkout: undefined, created: 0 };
  /** What the next call is to note, or the last one if none follows. */
  private notes: LogNotes = {};
  private last: LastCall | null = null;
  private title: string | undefined;

  recognises({ info, messages, parts }: JsonObject): boolean {
    if (!isObject(info) || !isObject(info.time)) return false;
    return Array.isArray(parts) || (Array.isArray(messages) && String(info.id).startsWith('ses'));
  }

  read(entry: JsonObject, line: number): Found[] {
    if (entry.parts) return this.readMessage(entry, line);
    const closed = this.flush();
    const { id, parentID, directory, title, time } = asObject(entry.info);
    const parent = asText(parentID);
    const root = parent ? (this.roots.get(parent) ?? parent) : String(id);
    if (parent) this.roots.set(String(id), root);
    const created = asNumber(asObject(time).created) ?? 0;
    this.session = { root, agent: parent ? String(id) : undefined, checkout: checkoutOf(directory), created };
    this.input.take();
    [this.last, this.notes] = [null, {}];
    this.title = parent || UNTITLED.test(String(title)) ? undefined : (asText(title) ?? undefined);
    return closed.concat(asArray(entry.messages).flatMap((message) => this.readMessage(asObject(message), line)));
  }

  flush(): Found[] {
    const later = this.input.peek().flatMap(({ role, content }) => (role === 'user' ? contentText(content) : []));
    const closing = this.last && closingNotes(this.last.notes, { ...this.notes, title: this.title }, later);
    if (closing) Object.assign(this.last as LastCall, { notes: closing, given: undefined });
    return this.giveLast();
  }

  private giveLast(): Found[] {
    const { last } = this;
    if (!last || last.given) return [];
    last.given = true;
    const { log_notes, count } = logNotes(last.notes);
    const revision = (last.record.revision ?? 0) + minorRevision(count);
    return [checkedRecord({ ...last.record, log_notes, revision }, last.line)];
  }

  private readMessage(message: JsonObject, line: number): Found[] {
    const info = asObject(message.info);
    const parts = objectsIn(message.parts);
    if (info.role !== 'assistant') {
      const content = promptOf(parts);
      if (content.length > 0) this.input.add({ role: 'user', content });
      const written = parts.flatMap(({ synthetic, text }) => (synthetic ? (asText(text) ?? []) : []));
      noteClientTexts(this.notes, written);
      return [];
    }
    const steps = stepsOf(parts);
    const found = steps.flatMap((step, index) => {
      const isRest = index === steps.length - 1;
      const tokens = isRest ? (index === 0 ? info.tokens : undefined) : step.at(-1)?.tokens;
      const failure = isRest ? errorResponse(asObject(info.error)) : null;
      const record = this.readStep(info, step, index, usageOf(asObject(tokens)), !isRest, failure);
      if (!record) return [];
      const before = this.giveLast();
      [this.last, this.notes] = [{ line, record, notes: this.notes }, {}];
      return before;
    });
    if (asObject(info.error).name === 'MessageAbortedError') noteStop(this.notes, this.input.peek());
    if (info.summary === true && info.finish && !info.error) this.notes.compacted = true;
    return found;
  }

  private readStep(
    info: JsonObject,
    parts: JsonObject[],
    index: number,
    usage: Usage | null,
    finished: boolean,
    failure: JsonObject | null,
  ): CaptureRecord | null {
    const tool_calls = parts.filter(({ type }) => type === 'tool').map(toolCallOf);
    const messages = usage || finished || failure ? this.input.take() : null;
    for (const { id, result } of tool_calls)
      if (result !== undefined) this.input.add({ role: 'tool', tool_call_id: id, content: result });
    if (!messages) return null;
    const model = asText(info.modelID) ?? undefined;
    const { created } = asObject(info.time);
    const message = {
      role: 'assistant',
      content: textOf(parts, 'text'),
      reasoning_content: textOf(parts, 'reasoning') || undefined,
      tool_calls: tool_calls.map(({ id, name, arguments: input }) => ({
        id,
        type: 'function',
        function: { name, arguments: jsonText(input ?? {}) },
      })),
    };
    const finish_reason = parts.at(-1)?.reason ?? info.finish;
    const { root, agent, checkout } = this.session;
    // `root` is the top of the working tree, or `/` outside a repository.
    const { root: top, cwd } = asObject(info.path);
    // A fork copies its messages under new ids, but with their old times. The original has the true session.
    const isOriginal = Number(created) >= this.session.created;
    const record = {
      id: `opencode-${shortHash([created, model, index, usage?.input_tokens, tool_calls[0]?.id ?? message.content])}`,
      origin: 'opencode',
      dialect: 'openai-chat',
      revision: revisionOf(usage ?? undefined, Number(isOriginal), tool_calls),
      timestamp: parseTimestamp(created),
      session: root ?? asText(info.sessionID) ?? undefined,
      agent,
      ...projectLabels(checkoutOf(top) ?? checkout ?? checkoutOf(cwd)),
      provider: asText(info.providerID) ?? undefined,
      model: failure ? undefined : model,
      usage: usage ?? undefined,
      request: { model, messages },
      response: failure ?? { object: 'chat.completion', model, choices: [{ message, finish_reason }] },
      tool_calls,
      skills: skillRefs(tool_calls),
    } as const;
    return record;
  }
}
