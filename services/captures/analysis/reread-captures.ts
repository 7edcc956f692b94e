import type { TransactionSql } from 'postgres';
import { batchesOf } from '@/core/batches';
import { isSkillgaugeError } from '@/core/errors';
import type { CaptureRecord } from '@/core/records/record';
import { pg } from '@/db/client';
import type { CaptureRow } from '@/db/schema/captures';
import { withAnswer } from '@/services/captures/query/load-records';
import { readWithAnswers } from '@/services/captures/query/read-records';
import { adjustRollups, IS_REAL } from '@/services/captures/rollups/rollups';
import { unindexCaptures } from '@/services/captures/search/write-index';
import { lockTeam } from '@/services/captures/store/lock-team';
import { prepareCapture } from '@/services/captures/store/prepare-capture';
import type { PreparedCapture } from '@/services/captures/store/prepared-capture';
import { causeRecorder } from '@/services/captures/store/record-causes';
import { writeSkillLoads } from '@/services/captures/store/write-skill-loads';
import { correctProjects } from './correct-projects';

const BATCH = 200;

type Stored = Pick<CaptureRow, 'id' | 'answer_id' | 'tool_wait_ms' | 'revision' | 'timestamp'> & { is_real: boolean };

/** What is read from a capture's content alone. Its cost, its labels and its links stay as they are. */
const READ_COLUMNS = [
  'agent',
  'events',
  'tool_score',
  'failure_kind',
  'routine',
  'programs',
  'active_skill',
  'mcp_server',
  'carries_skill',
  'carries_server',
] as const;

/** Null for a record that this version would refuse, which is left as it was stored. */
function prepareAgain(record: CaptureRecord, stored: Stored, team: string): PreparedCapture<unknown> | null {
  try {
    const { row, ...prepared } = prepareCapture(record, team, {});
    return { ...prepared, blocks: [], row: { ...row, id: stored.id, timestamp: stored.timestamp } };
  } catch (error) {
    if (isSkillgaugeError(error)) return null;
    throw error;
  }
}

async function save(tx: TransactionSql, team: string, read: Map<Stored, PreparedCapture<unknown>>): Promise<void> {
  await lockTeam(tx, team);
  // A capture may have been replaced, answered or erased since it was read.
  const current = await tx<Pick<Stored, 'id' | 'revision' | 'answer_id'>[]>`
    select id, revision, answer_id from captures join capture_contents on capture_id = id
    where id = any(${[...read.keys()].map(({ id }) => id)}::uuid[])`;
  const unchanged = [...read].filter(([was]) =>
    current.some(
      ({ id, revision, answer_id }) => id === was.id && revision === was.revision && answer_id === was.answer_id,
    ),
  );
  const causes = causeRecorder(tx, team);
  for (const [, { row, cause }] of unchanged) causes.assign(row, cause);
  await causes.save();
  const changes = unchanged.map(([{ is_real }, { row, content }]) => ({
    ...Object.fromEntries(READ_COLUMNS.map((column) => [column, row[column]])),
    id: row.id,
    is_real,
    cause_id: row.cause_id,
    failure: content?.failure ?? null,
    event_texts: content?.event_texts ?? null,
    declined_commands: content?.declined_commands ?? null,
    search: content?.search ?? '',
  }));
  const real = unchanged.flatMap(([{ is_real }, prepared]) => (is_real ? prepared : []));
  const ids = real.map(({ row }) => row.id);
  const json = JSON.stringify(changes);
  await adjustRollups(tx, ids, -1);
  // A trial keeps its scores, on which verdicts rest, and only moves to the group that its failure has now.
  await tx`
    update captures set cause_id = coalesce(change.cause_id, case when captures.id <> all(${ids}::uuid[]) then captures.cause_id end)
    from json_populate_recordset(null::captures, ${json}::text::json) as change where captures.id = change.id`;
  await tx`
    update captures set ${tx.unsafe(READ_COLUMNS.map((column) => `${column} = change.${column}`).join())}
    from json_populate_recordset(null::captures, ${json}::text::json) as change
    where captures.id = any(${ids}::uuid[]) and captures.id = change.id`;
  await unindexCaptures(tx, ids);
  await tx`
    update capture_contents set failure = change.failure, event_texts = change.event_texts,
      declined_commands = change.declined_commands, search = array_to_tsvector(string_to_array(change.search, ' '))
    from json_to_recordset(${json}::text::json) 
      as change(id uuid, is_real boolean, failure text, event_texts jsonb, declined_commands jsonb, search text)
    where capture_id = change.id and is_real`;
  await tx`delete from skill_loads where capture_id = any(${ids}::uuid[])`;
  await writeSkillLoads(tx, real);
  await adjustRollups(tx, ids, 1);
}

/**
 * Reads the stored content of these sessions as this version reads new captures, and leaves them to be analysed. It is
 * safe to repeat, and holds the team's lock only to write.
 */
export async function rereadSessions(team: string, names: string[], signal?: AbortSignal): Promise<void> {
  const rows = await pg()<Stored[]>`
    select id, answer_id, tool_wait_ms, revision, timestamp, ${pg().unsafe(IS_REAL)} as is_real from captures
    where session = any(${names}::text[]) and team = ${team} and (${pg().unsafe(IS_REAL)} or cause_id is not null)
    order by session, timestamp`;
  for (const batch of batchesOf(rows, BATCH)) {
    signal?.throwIfAborted();
    const read = new Map<Stored, PreparedCapture<unknown>>();
    for await (const { row, record, answer } of readWithAnswers(batch)) {
      // Without the request that brought its results, a call would seem not to have failed.
      if (!record || (row.answer_id && !answer)) continue;
      const prepared = prepareAgain(withAnswer(record, answer, row.tool_wait_ms), row, team);
      if (prepared) read.set(row, prepared);
    }
    if (read.size > 0) await pg().begin((tx) => save(tx, team, read));
  }
  await correctProjects(team, names);
  await pg().begin(async (tx) => {
    await lockTeam(tx, team);
    await tx`
      with done as (delete from stale_sessions where team = ${team} and reread and session = any(${names}::text[]) returning session)
      insert into stale_sessions (team, session) select ${team}, session from done on conflict do nothing`;
  });
}
