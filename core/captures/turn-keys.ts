import { geminiBrief, geminiBriefsGiven, geminiSummary, holdsGeminiSummary } from '@/core/clients/gemini-requests';
import { CLIENT_PROFILES } from '@/core/clients/profiles';
import { shortDigest } from '@/core/digest';
import type { Exchange, Message, ModelRequest, Part } from '@/core/records/capture';

/**
 * A request repeats the reply before it, so both can compute the same key: the reply from itself, the next request
 * from its history. Clients reword what they send back (reasoning dropped, cache marks moved, arguments reordered),
 * so keys rest on visible text, tool names and call ids alone.
 */
export interface TurnKeys {
  /** How the next request will find this reply; null if nothing can follow it. */
  turn_key: bigint | null;
  /** Tells apart replies that share a `turn_key`. */
  history_key: bigint | null;
  /** How this request finds the reply before it; null for the start of a conversation. */
  parent: { turn_keys: bigint[]; history_key: bigint | null; response_key: bigint | null; by_brief?: true } | null;
  /** How the first requests of the sub-agents that this reply starts will find it. */
  brief_keys: bigint[];
}

/** Ids such as `call_0` are numbered per reply, and tell no two conversations apart. */
const SHORTEST_UNIQUE_ID = 9;

export function responseKey(team: string, responseId: string): bigint {
  return shortDigest(`${team}\0${responseId}`);
}

function lastingText(text: string): string {
  return CLIENT_PROFILES.reduce((kept, profile) => profile.lastingText?.(kept) ?? kept, text);
}

function comparableText(parts: Part[]): string {
  return parts.reduce(
    (text, part) => (part.type === 'text' || part.type === 'tool_result' ? text + lastingText(part.text) : text),
    '',
  );
}

/** Where the last stretch of assistant messages begins and ends, or null if there is none. */
export function lastAssistantTurn(messages: Message[]): { start: number; end: number } | null {
  const end = messages.findLastIndex(({ role }) => role === 'assistant') + 1;
  if (end === 0) return null;
  let start = end - 1;
  while (messages[start - 1]?.role === 'assistant') start--;
  return { start, end };
}

/** The opening turn, the number of turns and the newest one: enough to tell histories apart without reading it all. */
function historyKey(history: Message[]): bigint {
  const turns: Message[][] = [[]];
  for (const [index, message] of history.entries()) {
    if (message.role !== 'assistant') {
      if (message.role !== 'system') turns.at(-1)?.push(message);
    } else if (history[index - 1]?.role !== 'assistant') turns.push([]);
  }
  const textOf = (turn: Message[] = []): string => turn.map(({ parts }) => comparableText(parts)).join('');
  return shortDigest(`${turns.length}\0${textOf(turns[0])}\0${turns.length > 1 ? textOf(turns.at(-1)) : ''}`);
}

function callKeys(scope: string, id: string | null | undefined): bigint[] {
  return id && id.length >= SHORTEST_UNIQUE_ID ? [shortDigest(`${scope}\0${id}`)] : [];
}

/** A summary or a brief, which comes back in a request that has none of the history before it. */
function textKey(scope: string, kind: 'summary' | 'brief', text: string): bigint {
  return shortDigest(`${scope}\0${kind}\0${text.trim()}`);
}

/** By call id, which survives a trimmed history, and by history, for replies that have no such id. */
function replyKeys(scope: string, history: bigint, reply: Part[], both: boolean): bigint[] {
  const calls = reply.filter((part) => part.type === 'tool_call');
  const text = comparableText(reply).trim();
  if (calls.length === 0 && holdsGeminiSummary(text)) return [textKey(scope, 'summary', text)];
  const keys = callKeys(scope, calls[0]?.id);
  if (both || keys.length === 0) {
    keys.push(shortDigest(`${scope}\0${history}\0${text}\0${calls.map(({ name }) => name)}`));
  }
  return keys;
}

/** Where the provider holds the conversation, only the ids of the results tell which reply they answer. */
function parentByResults(scope: string, messages: Message[]): TurnKeys['parent'] {
  const turn_keys: bigint[] = [];
  for (const { parts } of messages) {
    for (const part of parts) if (part.type === 'tool_result') turn_keys.push(...callKeys(scope, part.id));
  }
  return turn_keys.length > 0 ? { turn_keys, history_key: null, response_key: null } : null;
}

function parentOf(request: ModelRequest, team: string, scope: string): TurnKeys['parent'] {
  const { messages, previous_response_id } = request;
  if (previous_response_id)
    return { turn_keys: [], history_key: null, response_key: responseKey(team, previous_response_id) };
  const turn = lastAssistantTurn(messages);
  if (!turn) {
    const brief = geminiBrief(request);
    if (!brief) return parentByResults(scope, messages);
    return { turn_keys: [textKey(scope, 'brief', brief)], history_key: null, response_key: null, by_brief: true };
  }
  const before = historyKey(messages.slice(0, turn.start));
  const parts = messages.slice(turn.start, turn.end).flatMap((message) => message.parts);
  const turn_keys = replyKeys(scope, before, parts, true);
  // The first request after a compaction cannot be told from later ones, which find a nearer reply by their history.
  const summary = geminiSummary(messages);
  if (summary) turn_keys.push(textKey(scope, 'summary', summary));
  return { turn_keys, history_key: before, response_key: null };
}

/** `session` is the label that the client gave, if any: calls with different labels never join. */
export function turnKeys({ request, reply }: Exchange, team: string, session: string | undefined): TurnKeys {
  const scope = `${team}\0${session ?? ''}`;
  const history_key = reply.parts.length > 0 ? historyKey(request.messages) : null;
  const turn_key = history_key === null ? null : (replyKeys(scope, history_key, reply.parts, false)[0] ?? null);
  const brief_keys = geminiBriefsGiven(reply.parts).map((brief) => textKey(scope, 'brief', brief));
  return { turn_key, history_key, parent: parentOf(request, team, scope), brief_keys };
}
