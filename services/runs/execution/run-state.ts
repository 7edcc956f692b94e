import { randomUUID } from 'node:crypto';
import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import { plural } from '@/core/format/number';
import { RunStop } from '@/core/runs/run-stop';
import { storableText } from '@/core/text';
import { db, pg } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { hasExecutor, type RunRow, selectRuns } from '@/services/runs/run-rows';
import { retryForAMinute } from '@/services/tasks/heartbeat';
import { keepsUsageOnly } from '@/services/teams/usage-only';
import { CANCELLED } from './run-watch';

/**
 * Gives a run a new `executor`, the token that a process must have to work on it. Whoever has the old one stops. Null if
 * the run does not meet `condition`.
 */
export async function startExecution(
  id: string,
  condition: SQL | undefined,
  changes: PgUpdateSetSource<typeof runs> = {},
): Promise<string | null> {
  const executor = randomUUID();
  const { count } = await db()
    .update(runs)
    .set({ executor, workers: {}, heartbeat_at: sql`now()`, finished_at: null, ...changes })
    .where(and(eq(runs.id, id), condition));
  return count > 0 ? executor : null;
}

/** Why a run is not complete, going by what is stored; null if every trial is there and scored. */
export async function shortfallOf(run: RunRow): Promise<RunStop | null> {
  const [counts] = await pg()<{ scored: number; failure: string | null }[]>`
    select count(*) filter (where not errored)::int as scored,
      (select failure from trials join capture_contents using (capture_id) where run_id = ${run.id} and errored limit 1) as failure
    from trials where run_id = ${run.id}`;
  const missing = (run.planned_trials ?? 0) - (counts?.scored ?? 0);
  if (missing <= 0) return null;
  return new RunStop('error', `${plural(missing, 'trial')} could not be scored. ${counts?.failure ?? ''}`.trim());
}

/** Stores how a run has ended. True if it is complete: it then keeps its executor until it is compared and released. */
export function endRun(run: RunRow, executor: string, stop: RunStop | null): Promise<boolean> {
  return retryForAMinute(async () => {
    const [shortfall, [current]] = await Promise.all([shortfallOf(run), selectRuns(eq(runs.id, run.id))]);
    const ending = shortfall && (current?.cancel_requested ? CANCELLED : (stop ?? shortfall));
    // The message may end with a trial's own error, which a team that keeps usage only must not store.
    const message =
      ending &&
      ((await keepsUsageOnly(run.team)) ? ending.message.replace(/(?<=could not be served\.).*/s, '') : ending.message);
    const { count } = await db()
      .update(runs)
      .set({
        status: !ending ? 'complete' : ending.reason === 'cancelled' ? 'cancelled' : 'incomplete',
        stop_reason: ending?.reason ?? null,
        stop_message: message && storableText(message),
        finished_at: sql`now()`,
        executor: ending ? null : executor,
        trial_order: null,
      })
      .where(hasExecutor(run.id, executor));
    return count > 0 && !ending;
  });
}

/** With `requeue`, the next worker finds every trial stored, and goes on with the comparison. */
export async function releaseRun(id: string, executor: string, requeue: boolean = false): Promise<void> {
  const status = requeue ? sql`case when cancel_requested then status else 'queued' end` : undefined;
  await retryForAMinute(async () =>
    db().update(runs).set({ executor: null, workers: {}, status }).where(hasExecutor(id, executor)),
  );
}
