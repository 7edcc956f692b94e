import { LRUCache } from 'lru-cache';
import { parseTimestamp } from '@/core/captures/parse-timestamp';
import { innerCalls, readMessagesUsage } from '@/core/dialects/anthropic-messages';
import { contentText } from '@/core/dialects/parts';
import { asNumber, asObject, asText, type JsonObject, objectsIn } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import type { LogNotes } from '@/core/records/events';
import type { CaptureRecord } from '@/core/records/record';
import { type Checkout, projectLabels } from './checkout';
import { logNotes, revisionOf, shortHash, skillRefs, totalTokens } from './logged-call';
import type { OpenCall } from './open-calls';

/** The model name on messages that Claude Code wrote itself. */
export const SYNTHETIC = '<synthetic>';

interface CallId extends Pick<CaptureRecord, 'call_key'> {
  /** Its own among the calls of a log. */
  id: string;
  /** The `id` of its record. */
  source_id: string;
}

export interface ClaudeCall extends OpenCall, CallId {
  message_id: string;
  /** The call's first line. */
  entry: JsonObject;
  request: JsonObject[];
  agent: string;
  checkout: Checkout | undefined;
  notes: LogNotes;
  content: JsonObject[];
  usage?: Usage;
  logged_usage?: JsonObject;
  stop_reason: unknown;
  /** When each tool call was written, by its id. */
  asked_at: Map<unknown, unknown>;
}

export function blocksOf(content: unknown): JsonObject[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : objectsIn(content);
}

function isSameBlock(a: JsonObject, b: JsonObject): boolean {
  return a.type === b.type && a.id === b.id && a.text === b.text && a.thinking === b.thinking;
}

/** One reply spans several lines, each with a block and the usage so far; a resumed session may repeat them. */
export function addLine(call: ClaudeCall, entry: JsonObject): void {
  const message = asObject(entry.message);
  const logged = asObject(message.usage);
  const usage = readMessagesUsage(logged);
  if (usage && totalTokens(usage) >= totalTokens(call.usage)) Object.assign(call, { usage, logged_usage: logged });
  call.stop_reason = message.stop_reason ?? call.stop_reason;
  // A thinking block's signature is kilobytes that only the provider can read.
  for (const { signature: _, ...block } of blocksOf(message.content)) {
    if (call.content.some((known) => isSameBlock(known, block))) continue;
    call.content.push(block);
    if (block.type !== 'tool_use') continue;
    call.tool_calls.push({
      id: asText(block.id) ?? undefined,
      name: asText(block.name) ?? 'unknown',
      arguments: block.input,
    });
    call.asked_at.set(block.id, entry.timestamp);
  }
}

/** It words the refusals that a person can do something about itself, and leaves their status out. */
const REFUSALS: [RegExp, number][] = [
  [/^(?:Prompt is too long|Credit balance is too low)/, 400],
  [/Please run \/login/, 401],
  [/limit reached|hit your (?:\w+ )?limit|out of extra usage/i, 429],
];

/** Claude Code logs a refused request as a message of its own, such as "API Error: 529 Overloaded". */
function errorResponse(call: ClaudeCall): JsonObject {
  const message = contentText(call.content);
  const stated = /^API Error:? \(?([45]\d\d)\b/.exec(message)?.[1];
  const status =
    asNumber(call.entry.apiErrorStatus) ??
    Number(stated ?? REFUSALS.find(([words]) => words.test(message))?.[1] ?? 500);
  return { status, body: { type: 'error', error: { type: asText(call.entry.error) ?? 'api_error', message } } };
}

export function claudeRecord(call: ClaudeCall): CaptureRecord & { agent?: string } {
  const { message_id: id, source_id, call_key, entry, content, usage, logged_usage, tool_calls, stop_reason } = call;
  const model = asText(asObject(entry.message).model) ?? undefined;
  const { log_notes, count } = logNotes(call.notes);
  const common = {
    id: source_id,
    call_key,
    origin: 'claude-code',
    dialect: 'anthropic-messages',
    revision: revisionOf(usage, content.length + call.request.length + count, tool_calls),
    timestamp: parseTimestamp(entry.timestamp),
    session: asText(entry.sessionId ?? entry.session_id) ?? undefined,
    ...projectLabels(call.checkout),
    agent: call.agent || undefined,
    log_notes,
    tool_calls: tool_calls.map((tool) => ({ ...tool })),
  } as const;
  if (model === SYNTHETIC) return { ...common, request: { messages: call.request }, response: errorResponse(call) };
  return {
    ...common,
    response_id: id,
    model,
    // Work for another model, such as an advisor, has its own price, which only the reply's own counts can give.
    usage: innerCalls(logged_usage ?? {}).length > 0 ? undefined : usage,
    skills: skillRefs(tool_calls),
    request: { model, messages: call.request },
    response: {
      id,
      type: 'message',
      role: 'assistant',
      model,
      content: [...content],
      stop_reason,
      usage: logged_usage,
    },
  };
}

// One reply spans several lines under one message id, and a resumed session copies those lines. But some relays give
// every reply the same id, so an id alone is believed only where it is evidently the provider's.

const RANDOM_LENGTH = 20;

/** What the person or the tools have said in a conversation since its last line of a reply. */
export type Since = 'nothing' | 'results' | 'prompt';

function looksRandom(id: string): boolean {
  return id.length >= RANDOM_LENGTH && new Set(id.slice(-RANDOM_LENGTH)).size >= RANDOM_LENGTH / 2;
}

function inputTokens(entry: JsonObject): number {
  return readMessagesUsage(asObject(asObject(entry.message).usage))?.input_tokens ?? 0;
}

function firstBlock(entry: JsonObject): string {
  const { id, text, thinking } = blocksOf(asObject(entry.message).content)[0] ?? {};
  return String(id ?? text ?? thinking);
}

/** Whether a line under the message id of its conversation's last call is more of that reply. */
export function continues(call: ClaudeCall, entry: JsonObject, since: Since): boolean {
  const first = call.entry;
  if (entry.requestId && first.requestId && entry.requestId !== first.requestId) return false;
  if (entry.requestRef && first.requestRef) return entry.requestRef === first.requestRef;
  if (since === 'prompt') return false;
  if (since === 'nothing' && !call.stop_reason) return true;
  const [before, now] = [call.usage?.input_tokens ?? 0, inputTokens(entry)];
  if (before > 0 && now > 0 && before !== now) return false;
  // Tools start while their reply is still coming, so a result may lie between two tool calls of one reply.
  return since === 'nothing' || blocksOf(asObject(entry.message).content)[0]?.type === 'tool_use';
}

/** Names each call of one log by what its first line and every copy of that line have in common. */
export class CallIds {
  /** The first line that was seen under each name. */
  private readonly firsts = new LRUCache<string, JsonObject>({ max: 500 });

  of(message_id: string, entry: JsonObject): CallId {
    const requestId = asText(entry.requestId);
    const random = looksRandom(message_id);
    const trusted = random && requestId !== null;
    const marks = random ? [] : requestId ? [requestId] : [entry.timestamp, firstBlock(entry)];
    const call_key = trusted ? undefined : shortHash([inputTokens(entry), ...marks]);
    const id = call_key ? `${message_id}/${call_key}` : message_id;
    const first = this.firsts.get(id);
    if (!first) this.firsts.set(id, entry);
    const same =
      !first ||
      (trusted
        ? first.requestId === requestId
        : first.timestamp === entry.timestamp || firstBlock(first) === firstBlock(entry));
    if (same) return { id, source_id: message_id, call_key };
    const own = `${message_id}#${shortHash(trusted ? [requestId] : [call_key, entry.timestamp])}`;
    return { id: own, source_id: own, call_key: undefined };
  }
}
