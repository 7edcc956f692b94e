import { setImmediate } from 'node:timers/promises';
import type { Chunk } from '@/core/context/audit/chunk-text';
import { groupBy } from '@/core/group-by';
import { type AuditedCall, type CallCosts, charge } from './call-costs';

/** Visits the copies of chunks that matter to a finder, call by call, with where each stands in its prompt. */
export type Walk = (visit: (chunk: Chunk, call: number, at: number) => void) => Promise<void>;

/** Chunks that always come in the same calls, and so belong to one text. */
export interface Passage {
  chunks: Chunk[];
  /** The positions of those calls in the traffic. */
  calls: number[];
  /** What it takes up of the call that has most of it. */
  tokens: number;
}

const CALLS_AT_A_TIME = 100;

/** The chunks of system and user text that are new to their conversation, or those that an earlier message had too. */
export function walkCopies(calls: AuditedCall[], wanted: 'first' | 'later'): Walk {
  return async (visit) => {
    const sessions = new Map<string, Map<number, number>>();
    let counter = 0;
    for (const [index, call] of calls.entries()) {
      if (index % CALLS_AT_A_TIME === 0) await setImmediate();
      // Where each record holds only what was new, the earlier messages are in the session's earlier calls.
      const remembers = wanted === 'later' && call.incremental;
      const firstIn = (remembers && sessions.get(call.session)) || new Map<number, number>();
      if (remembers) sessions.set(call.session, firstIn);
      const base = counter;
      for (const text of call.texts) {
        if (remembers && text.system) continue;
        const message = base + text.message;
        counter = message + 1;
        let { at } = text;
        for (const chunk of text.chunks) {
          const first = firstIn.get(chunk.key);
          if (first === undefined) firstIn.set(chunk.key, message);
          if ((first === undefined || first === message) === (wanted === 'first')) visit(chunk, index, at);
          at += chunk.tokens;
        }
      }
    }
  };
}

export async function passagesOf(walk: Walk, fewestCalls: number): Promise<Passage[]> {
  const met = new Map<number, { chunk: Chunk; calls: number[]; signature: number; copies: number; most: number }>();
  await walk((chunk, call) => {
    let entry = met.get(chunk.key);
    if (!entry) {
      entry = { chunk, calls: [], signature: 0, copies: 0, most: 0 };
      met.set(chunk.key, entry);
    }
    if (entry.calls.at(-1) !== call) {
      entry.calls.push(call);
      entry.signature = Math.imul(entry.signature ^ (entry.signature >>> 15) ^ (call + 1), 0x85ebca6b);
      entry.copies = 0;
    }
    entry.most = Math.max(entry.most, ++entry.copies);
  });
  const recurring = [...met.values()].filter(({ calls }) => calls.length >= fewestCalls);
  return [...groupBy(recurring, ({ calls, signature }) => `${calls.length} ${signature}`).values()].map((entries) => ({
    chunks: entries.map(({ chunk }) => chunk),
    calls: entries[0]?.calls ?? [],
    tokens: entries.reduce((total, { chunk, most }) => total + chunk.tokens * most, 0),
  }));
}

export interface Text {
  chunks: Chunk[];
  costs: CallCosts;
  /** Calls before this one do not count towards it. */
  from: number;
}

/** Passages that begin together, as one text. The main passage leads, so that its opening words name the text. */
export function textOf(passages: Passage[], from: number): Text {
  const chunks = passages.toSorted((a, b) => b.tokens - a.tokens).flatMap((passage) => passage.chunks);
  return { chunks, costs: new Map(), from };
}

export async function chargeTexts(walk: Walk, calls: AuditedCall[], texts: Text[]): Promise<void> {
  const owners = new Map(texts.flatMap((text) => text.chunks.map(({ key }) => [key, text] as const)));
  if (owners.size === 0) return;
  await walk((chunk, index, at) => {
    const [text, call] = [owners.get(chunk.key), calls[index]];
    if (text && call && index >= text.from) charge(text.costs, call, at, chunk.tokens);
  });
}
