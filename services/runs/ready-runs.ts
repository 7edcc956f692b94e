import { and, eq, type SQL, sql } from 'drizzle-orm';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { notPaused } from '@/services/tasks/paused';
import { enqueue } from '@/services/tasks/queue/enqueue';
import { IS_ACTIVE, inGroupOf, type RunRow } from './run-rows';
import { settleDeadRuns } from './settle-dead-runs';

/** The workers are to execute the run, and it waits neither for its baseline nor for a run of its group that it replays. */
export const IS_READY: SQL = sql`${eq(runs.for_workers, true)} and ${IS_ACTIVE} and ${notPaused('run', runs.id)} and not exists (
  select from runs as other where other.status in ('queued', 'running')
    and (other.id = runs.baseline_id or (other.id = runs.replay_of and other.group_id = runs.group_id)))`;

/** Each of these should have a job. */
export async function readyRuns(condition?: SQL): Promise<{ run_id: string }[]> {
  await settleDeadRuns();
  return db().select({ run_id: runs.id }).from(runs).where(and(IS_READY, condition)).orderBy(runs.created_at);
}

/** Adds the jobs of those runs of a group that can start. A run that ends adds those that were waiting for it. */
export async function dispatchGroup({ main }: { main: RunRow }): Promise<void> {
  for (const job of await readyRuns(inGroupOf(main))) await enqueue('run', job);
}
