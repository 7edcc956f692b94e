import { readCapture } from '@/core/captures/read-capture';
import { addReplies, type Replies, repeatsReplies } from '@/core/erasure/repeats';
import { overheadSession, proposerSession } from '@/core/runs/trial-record';
import { pg } from '@/db/client';
import { readRecords } from '@/services/captures/query/read-records';
import { type Condition, HAS_CONTENT } from './in-batches';

/**
 * The search ends after this many calls in a row without a repeat, since a session may hold any number of
 * conversations.
 */
const MAX_MISSES = 500;

async function repeatingIn(team: string, session: string, selected: Condition): Promise<string[]> {
  const own = await pg()<{ id: string; timestamp: Date; answer_id: string | null }[]>`
    select id, timestamp, answer_id from captures where team = ${team} and session = ${session} and ${selected()} order by timestamp`;
  const replies: Replies = new Map();
  const ids = own.map(({ id }) => id);
  for await (const [, record] of readRecords(ids)) addReplies(replies, readCapture(record));

  const answers = new Set(own.flatMap(({ answer_id }) => answer_id ?? []));
  const later = await pg()<{ id: string; timestamp: Date }[]>`
    select id, timestamp from captures
    where team = ${team} and session = ${session} and (${selected()}) is not true and ${HAS_CONTENT()}
      and (timestamp >= ${own[0]?.timestamp ?? null} or id = any(${[...answers]}::uuid[]))
    order by timestamp`;
  const times = new Map(later.map(({ id, timestamp }) => [id, +timestamp]));
  const last = +(own.at(-1)?.timestamp ?? 0);
  const repeating: string[] = [];
  let misses = 0;
  for await (const [id, record] of readRecords([...times.keys()])) {
    if (answers.has(id) || repeatsReplies(readCapture(record), replies)) {
      repeating.push(id);
      misses = 0;
    } else if ((times.get(id) ?? 0) > last && ++misses === MAX_MISSES) break;
  }
  return repeating;
}

/** The judge's and the proposer's calls for these runs, which quote their trials. */
export function quotingTrials(runIds: string[]): Condition {
  const sessions = runIds.flatMap((id) => [overheadSession(id), proposerSession(id)]);
  return () => pg()`session = any(${sessions}::text[])`;
}

async function quotingSelected(team: string, selected: Condition): Promise<string[]> {
  const runs = await pg()<{ run_id: string }[]>`
    select distinct run_id from captures where team = ${team} and ${selected()} and run_id is not null`;
  const quoting = quotingTrials(runs.map(({ run_id }) => run_id));
  const rows = await pg()<{ id: string }[]>`
    select id from captures where team = ${team} and ${quoting()} and (${selected()}) is not true and ${HAS_CONTENT()}`;
  return rows.map(({ id }) => id);
}

/**
 * Finds the captures that are not being deleted but hold text of those that are, and the sessions that are only partly
 * deleted. An agent sends its history again with each call, and a tool's result is in the next request.
 */
export async function findRepeating(team: string, selected: Condition): Promise<{ sessions: string[]; ids: string[] }> {
  const rows = await pg()<{ session: string }[]>`
    select session from (select distinct session from captures where team = ${team} and ${selected()}) own
    where exists (select from captures where session = own.session and team = ${team} and (${selected()}) is not true)`;
  const sessions = rows.map(({ session }) => session);
  const ids = [await quotingSelected(team, selected)];
  for (const session of sessions) ids.push(await repeatingIn(team, session, selected));
  return { sessions, ids: ids.flat() };
}
