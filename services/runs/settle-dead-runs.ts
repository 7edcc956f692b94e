import { type SQL, sql } from 'drizzle-orm';
import { lockMs } from '@/adapters/env';
import { pg } from '@/db/client';
import { isBeating } from '@/services/tasks/heartbeat';
import type { RunRow } from './run-rows';

export function workersOnRun(): SQL<number> {
  return sql`(select count(*)::int from jsonb_each_text(runs.workers) where ${isBeating(sql`value::timestamptz`)})`;
}

/** A command has work to do between creating a run and starting it, such as telling a server of it. */
const START_SECONDS = 60;

/**
 * Puts runs whose processes have all died back in the queue, or marks them as interrupted if no worker is to have them. Every
 * read of runs does this first. `executor` stays, so that a process which was only held up takes its run back.
 * A complete run that is still held was being compared, and its flips may yet want confirming.
 */
export async function settleDeadRuns(): Promise<void> {
  await pg()`
    update runs set
      status = case when cancel_requested then 'cancelled' when for_workers then 'queued' else 'incomplete' end,
      stop_reason = case when cancel_requested then 'cancelled' when not for_workers then 'interrupted' else stop_reason end,
      stop_message = case when cancel_requested then null when for_workers then stop_message else 'The process that ran it ended before it finished.' end,
      heartbeat_at = null
    where (status = 'running' or status = 'queued' and not for_workers
        or status = 'complete' and executor is not null and for_workers and not cancel_requested)
      and heartbeat_at < now() - make_interval(secs => case status when 'queued' then ${START_SECONDS}::float8 else ${lockMs() / 1000}::float8 end)`;
}

/** Renews the heartbeat of the runs that a command has yet to start, so that they are not taken for dead. */
export async function keepGroupWaiting({ group_id }: Pick<RunRow, 'group_id'>): Promise<void> {
  await pg()`update runs set heartbeat_at = now() where group_id = ${group_id} and status = 'queued' and not for_workers`;
}
