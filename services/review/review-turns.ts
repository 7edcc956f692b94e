import type { Sql, TransactionSql } from 'postgres';
import type { Actor } from '@/core/access/actor';
import type { ModelClient } from '@/core/models/model-call';
import type { CaptureRecord } from '@/core/records/record';
import { type Correction, readAnswer } from '@/core/review/read-answer';
import { reviewRequest } from '@/core/review/review-request';
import { RunStop } from '@/core/runs/run-stop';
import type { SpendingMeter } from '@/core/runs/spending-meter';
import { pg } from '@/db/client';
import { markStale } from '@/services/captures/analysis/refresh-sessions';
import { usageOf } from '@/services/captures/masked-json';
import { lockTeam } from '@/services/captures/store/lock-team';
import { storeBatch } from '@/services/captures/store-captures';
import { meteredCall } from '@/services/runs/metered-call';
import { retryForAMinute } from '@/services/tasks/heartbeat';
import type { Batch, UnreadTurn } from './unread-turns';

export interface Reviewer {
  actor: Actor;
  /** Of the review's task. */
  id: string;
  client: ModelClient;
  meter: SpendingMeter;
  signal: AbortSignal;
}

const MOST_TOPICS = 30;
/** Topics are counted among this many of the newest corrections. */
const TOPIC_SAMPLE = 2000;

/** The team's commonest topics, which the model is offered so that one kind of mistake keeps one name. */
export async function knownTopics(team: string): Promise<string[]> {
  const rows = await pg()<{ topic: string }[]>`
    select topic from (
      select topic, reviewed_at from reviews where team = ${team} and topic is not null
      order by reviewed_at desc limit ${TOPIC_SAMPLE}) newest
    group by topic order by count(*) desc, max(reviewed_at) desc, topic limit ${MOST_TOPICS}`;
  return rows.map(({ topic }) => topic);
}

/** False once the team keeps usage only, or any of these captures has lost its content. */
async function isStillKept(sql: Sql | TransactionSql, team: string, ids: string[]): Promise<boolean> {
  const kept = await sql`
    select from teams where name = ${team} and keep_content
      and (select count(*) from capture_contents where capture_id = any(${ids}::uuid[])) = ${ids.length}`;
  return kept.length > 0;
}

/** A deletion takes the same lock, so it either removes these rows or is seen here. */
async function save(
  { id, client }: Reviewer,
  team: string,
  source_ids: string[],
  turns: UnreadTurn[],
  answers: Map<number, Correction | null>,
): Promise<void> {
  const rows = turns.flatMap(({ id: turn_id, capture_id, turn }) => {
    const answer = answers.get(turn);
    return answer === undefined ? [] : { turn_id, capture_id, ...(answer && { ...answer, source_ids }) };
  });
  await pg().begin(async (tx) => {
    await lockTeam(tx, team);
    if (!(await isStillKept(tx, team, source_ids))) return;
    const saved = await tx<{ capture_id: string; correction: string | null }[]>`
      insert into reviews (team, model, turn_id, capture_id, correction, quote, topic, skill, source_ids)
      select ${team}, ${client.model}, turn_id, capture_id, correction, quote, topic, skill, source_ids
      from json_populate_recordset(null::reviews, ${JSON.stringify(rows)}::text::json)
      on conflict do nothing returning capture_id, correction`;
    const corrected = saved.flatMap(({ capture_id, correction }) => (correction === null ? [] : capture_id));
    await markStale(tx, corrected);
    await tx`
      update review_tasks set reviewed = reviewed + ${saved.length}, corrections = corrections + ${corrected.length},
        unanswered = unanswered + ${turns.length - rows.length}
      where id = ${id}`;
  });
}

/** Has the model read these turns of a session in one request, and saves each valid answer. */
export async function reviewTurns(
  reviewer: Reviewer,
  { team, project }: Batch,
  turns: UnreadTurn[],
  topics: string[],
): Promise<void> {
  const { actor, id, client, meter, signal } = reviewer;
  const sources = [...new Set(turns.flatMap(({ source_ids }) => source_ids))];
  const call = reviewRequest(turns, topics);

  // The request quotes the session, so only its usage is stored, and no deletion has a copy to find. That goes on beside
  // the saving of the answer, which would be paid for again if the process were killed first.
  const storing: Promise<unknown>[] = [];
  function write(record: CaptureRecord): void {
    const usage = usageOf(record, team);
    const stored = retryForAMinute(() => storeBatch(actor, [usage]));
    stored.catch(() => {});
    storing.push(stored);
  }
  // The meter may hold a call back, so this is checked at the last moment.
  const gone = new Error('The content is no longer kept.');
  const guarded: ModelClient = {
    model: client.model,
    async call(...request) {
      if (!(await isStillKept(pg(), team, sources))) throw gone;
      return client.call(...request);
    },
  };
  const place = { team, project, session: `${id}/review` };
  try {
    const { reply, failure } = await meteredCall(actor, guarded, { purpose: 'review', ...place, meter, signal, write })(
      call,
    );
    if (failure?.kind === 'fatal' || failure?.kind === 'unserved') throw new RunStop('error', failure.message);
    const answers = readAnswer(failure ? [] : reply.parts, turns);
    await retryForAMinute(() => save(reviewer, team, sources, turns, answers));
  } catch (error) {
    if (error !== gone) throw error;
  } finally {
    await Promise.all(storing);
  }
}
