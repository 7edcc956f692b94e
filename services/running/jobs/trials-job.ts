import { and, eq, isNull, type SQL, sql } from 'drizzle-orm';
import { affordableRounds, nextBatchRounds } from '@/core/runs/trial-batches';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { CAP_USE, hasExecutor } from '@/services/runs/run-rows';
import { notPaused } from '@/services/tasks/paused';
import type { JobContext, TrialsJob } from '@/services/tasks/queue/jobs';
import type { OpenRun } from './open-runs';

/** The run still wants this job's trials. */
function isWanted({ run_id, executor }: TrialsJob): SQL | undefined {
  return and(
    hasExecutor(run_id, executor),
    eq(runs.cancel_requested, false),
    isNull(runs.stop_reason),
    notPaused('run', runs.id),
  );
}

/** The next trials of the run's list, which no other job gets. If this job loses them, the parent lists them again. */
async function takeBatch(job: TrialsJob, size: number): Promise<number[]> {
  const [row] = await db()
    .update(runs)
    .set({ trials_taken: sql`${runs.trials_taken} + ${size}` })
    .where(isWanted(job))
    .returning({ batch: sql<number[] | null>`to_json(trial_order[trials_taken - ${size} + 1 : trials_taken])` });
  return row?.batch ?? [];
}

/** A child in a run's flow. It runs its batch, takes the next, and goes to the back of the queue with that. */
export async function workTrialsJob(job: TrialsJob, context: JobContext<TrialsJob>, open: OpenRun): Promise<void> {
  const { watch, concurrency } = open;
  const { errored, ms } = await open.runTrials({
    ...job,
    recover: context.hasStalled,
    windDown: context.signal,
    // The run has no other job, so a trial that hangs would hold up all the rest.
    takeMore: job.alone ? () => watch.reportProgress().then(() => takeBatch(job, 1)) : undefined,
  });
  await watch.reportProgress();
  const [run] = await db()
    .select({
      cap: CAP_USE,
      planned: sql<number>`${runs.planned_trials}`,
      waiting: sql<number>`cardinality(${runs.trial_order}) - ${runs.trials_taken}`,
    })
    .from(runs)
    .where(isWanted(job));
  if (!run) return;

  const stop = watch.stopped();
  if (context.signal.aborted || stop?.reason === 'interrupted') return context.continueWith(job);
  if (stop) {
    // An error may be this worker's alone, so the others get this batch and all that it failed at before.
    const batch = [...new Set([...open.errored.splice(0), ...errored, ...job.batch])];
    if (stop.reason === 'error' && (await context.decline(stop, { ...job, batch }))) return;
    const ending = { stop_reason: stop.reason, stop_message: storableText(stop.message) };
    return void (await db().update(runs).set(ending).where(isWanted(job)));
  }
  open.errored.push(...errored);

  const affordable = affordableRounds(run.cap, concurrency);
  // The run is to go from several jobs to one, or back, which the parent does once they have all ended.
  if (job.alone !== (affordable === 0)) return;
  const rounds = nextBatchRounds({ ...run, concurrency, ms, rounds: job.batch.length / job.concurrency }, affordable);
  const batch = await takeBatch(job, rounds * job.concurrency);
  if (batch.length > 0) context.continueWith({ ...job, batch });
}
