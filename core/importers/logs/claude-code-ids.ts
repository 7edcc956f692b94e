import { LRUCache } from 'lru-cache';
import { readMessagesUsage } from '@/core/dialects/anthropic-messages/usage';
import { asObject, asText, type JsonObject } from '@/core/json';
import { blocksOf, type CallIdentity, type ClaudeCall } from './claude-code-call';
import { shortHash } from './logged-call';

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

  of(message_id: string, entry: JsonObject): CallIdentity {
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
