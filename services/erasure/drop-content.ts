import type { TransactionSql } from 'postgres';
import type { Cause } from '@/core/failures/cause';
import { failureEvent } from '@/core/sessions/repeated-failures';
import type { CaptureRow } from '@/db/schema/captures';
import { markStale } from '@/services/captures/analysis/refresh-sessions';
import { causeRecorder } from '@/services/captures/store/record-causes';
import { removeContents } from '@/services/captures/store/remove-captures';

type Failing = Pick<CaptureRow, 'id' | 'cause_id' | 'failure_kind' | 'status' | 'routine'>;

/**
 * Moves captures to failure groups that quote no text. Each group that they leave takes its example from another
 * capture. So do the other groups of the same error, since analysis moves a capture among those with its example.
 */
export async function forgetCauses(tx: TransactionSql, team: string, ids: string[]): Promise<void> {
  const rows = await tx<Failing[]>`
    select id, cause_id, failure_kind, status, routine from captures where id = any(${ids}::uuid[]) and cause_id is not null`;
  if (rows.length === 0) return;
  const moved = rows.map((row): Failing => ({ ...row, cause_id: null }));
  const causes = causeRecorder(tx, team);
  for (const row of moved) causes.assign(row, null);
  await causes.save();
  await tx`
    update captures set cause_id = moved.cause_id
    from json_to_recordset(${tx.json(moved)}::json) as moved(id uuid, cause_id uuid) where captures.id = moved.id`;
  const left = rows.map(({ cause_id }) => cause_id);
  await tx`
    update failure_causes set example = (
      select failure from captures join capture_contents on capture_id = id
      where cause_id = failure_causes.id order by timestamp desc limit 1)
    where team = ${team} and example is distinct from error and (id = any(${left}::uuid[])
      or (kind, error) in (select kind, error from failure_causes where id = any(${left}::uuid[])))`;
}

/** Notes which of these captures failed alike, so that a `stuck` signal outlives the text of their errors. */
async function keepFailureEvents(tx: TransactionSql, ids: string[]): Promise<void> {
  const rows = await tx<{ id: string; cause: Cause }[]>`
    select captures.id, to_jsonb(known) as cause from captures join failure_causes known on known.id = cause_id
    where captures.id = any(${ids}::uuid[]) and run_id is null`;
  const kept = rows.map(({ id, cause }) => ({ id, event: failureEvent(cause) })).filter(({ event }) => event);
  await tx`
    update captures set events = coalesce(events, '[]') || kept.event
    from json_to_recordset(${JSON.stringify(kept)}::text::json) as kept(id uuid, event jsonb) where captures.id = kept.id`;
}

/**
 * Deletes the content of captures and keeps their usage. The caller must hold the team's lock, and call `sweepTeam`
 * afterwards to remove the copies in shared data, such as blocks and proposals.
 */
export async function dropContent(tx: TransactionSql, team: string, ids: string[]): Promise<void> {
  await keepFailureEvents(tx, ids);
  await forgetCauses(tx, team, ids);
  await Promise.all([
    removeContents(tx, ids),
    tx`delete from annotations where capture_id = any(${ids}::uuid[])`,
    tx`delete from reviews where capture_id = any(${ids}::uuid[])`,
    markStale(tx, ids),
    tx`update skill_loads set prompt = null where capture_id = any(${ids}::uuid[])`,
    tx`
      update trials set prompt_text = '', assertions = (
        select coalesce(jsonb_agg(jsonb_build_object('type', item->'type', 'passed', item->'passed')), '[]')
        from jsonb_array_elements(assertions) as item)
      where capture_id = any(${ids}::uuid[])`,
    // A run's stop message quotes the error of a trial that could not be served.
    tx`
      update runs set stop_message = null
      where stop_reason = 'error' and id in (select run_id from trials where capture_id = any(${ids}::uuid[]) and errored)`,
  ]);
}
