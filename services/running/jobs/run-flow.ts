import { and, eq, isNull, not, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isDatabaseDown } from '@/core/database-errors';
import { RunStop } from '@/core/runs/run-stop';
import { affordableRounds, nextBatchRounds, splitConcurrency } from '@/core/runs/trial-batches';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { checkStoppingBudgets } from '@/services/budgets/stopping-budgets';
import { compareFinishedRun } from '@/services/comparisons/compare-finished-run';
import { checkRunRouting } from '@/services/running/execute-and-compare';
import { unscoredTrials } from '@/services/runs/execution/earlier-trials';
import { endRun, releaseRun, startExecution } from '@/services/runs/execution/run-state';
import { watchRun } from '@/services/runs/execution/run-watch';
import { dispatchGroup, IS_READY } from '@/services/runs/ready-runs';
import { CAP_USE, hasExecutor, loadSpec, RUN_COLUMNS, type RunRow } from '@/services/runs/run-rows';
import { settleDeadRuns, workersOnRun } from '@/services/runs/settle-dead-runs';
import { notPaused, notStopped } from '@/services/tasks/paused';
import type { JobContext, JobPayloads, TrialsJob } from '@/services/tasks/queue/jobs';
import type { OpenRun } from './open-runs';

type RunJob = JobPayloads['run'];

/** The stop that one of a run's jobs has stored, such as reaching the cap, which ends the run for all of them. */
function stopOf({ stop_reason, stop_message }: RunRow): RunStop | null {
  return stop_reason && new RunStop(stop_reason, stop_message ?? '');
}

/** Ends the run, and compares it with its baseline. Another worker takes that over if this one cannot see it through. */
async function finish(actor: Actor, run: RunRow, executor: string, context: JobContext<RunJob>): Promise<void> {
  const watch = await watchRun(run, executor, {
    signal: context.signal,
    worker: { id: context.worker, isBusy: () => true },
  });
  let requeue = false;
  try {
    const isComplete = await endRun(run, executor, stopOf(run));
    await dispatchGroup({ main: run });
    const stop = isComplete && (await compareFinishedRun(actor, run, watch.signal))?.confirmation.stop;
    if (stop) requeue = context.signal.aborted || (stop.reason === 'error' && (await context.decline(stop.message)));
  } catch (error) {
    requeue = context.signal.aborted || isDatabaseDown(error);
    throw error;
  } finally {
    await watch.close();
    await releaseRun(run.id, executor, requeue);
  }
}

/**
 * The parent in a run's flow. It lists the trials to be run, adds the jobs that work through that list, and is called
 * again when they have all ended: to add more if trials are left, and otherwise to finish the run.
 */
export async function workRunJob(actor: Actor, job: RunJob, context: JobContext<RunJob>): Promise<void> {
  const { run_id } = job;
  await settleDeadRuns();
  const [run] = await db()
    .select({ ...RUN_COLUMNS, order: runs.trial_order, cap: CAP_USE, busy: workersOnRun() })
    .from(runs)
    .where(and(eq(runs.id, run_id), IS_READY));
  const childrenEnded = run?.executor === job.executor;
  // After the queue was wiped, workers may still be finishing the trials of the lost jobs. The sweep adds this job again.
  if (!run || (!childrenEnded && run.busy > 0)) return;

  const spec = await loadSpec(run);
  const { benchmark } = spec;
  try {
    if (run.order === null) await checkRunRouting(actor, run, spec);
  } catch (error) {
    // If no worker can make the check, the trials fail for the same reason, and end the run with it.
    if (await context.decline(error)) return;
  }

  // A trial that errors is tried once each time the run is started or resumed.
  const untried = run.order && new Set(run.order.slice(run.trials_taken));
  const order = (run.cancel_requested || stopOf(run) ? [] : await unscoredTrials(run_id, benchmark))
    .filter(({ index, errored }) => errored === undefined || (untried?.has(index) ?? true))
    .map(({ index }) => index);
  const madeNoProgress = childrenEnded && order.length === run.order?.length;
  const unchanged = and(IS_READY, sql`${runs.executor} is not distinct from ${run.executor}`);
  if (order.length === 0 || madeNoProgress) {
    const executor = await startExecution(run_id, unchanged);
    return executor ? finish(actor, run, executor, context) : undefined;
  }

  const alone = affordableRounds(run.cap, benchmark.concurrency) === 0;
  const parts = alone ? [benchmark.concurrency] : splitConcurrency(benchmark.concurrency, order.length);
  const trials_taken = Math.min(benchmark.concurrency, order.length);
  const executor = await startExecution(run_id, unchanged, { trial_order: order, trials_taken });
  if (!executor) return;
  const first = order.slice(0, trials_taken);
  context.continueWith(
    { run_id, executor },
    parts.map((concurrency) => ({ run_id, executor, concurrency, alone, batch: first.splice(0, concurrency) })),
  );
}

/** The run still wants this job's trials. */
function isWanted({ run_id, executor }: TrialsJob): SQL | undefined {
  return and(
    hasExecutor(run_id, executor),
    eq(runs.cancel_requested, false),
    isNull(runs.stop_reason),
    notPaused('run', runs.id),
    notStopped(runs.team),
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

/**
 * A job may have waited in the queue since before a budget stopped its team. Its batch then goes back on the run's list,
 * so that the parent does not take those trials for tried and end the run.
 */
async function handBackIfStopped({ run_id, executor, batch }: TrialsJob): Promise<boolean> {
  // Where no gateway runs, nothing else would notice a spent budget for many seconds.
  if (!(await checkStoppingBudgets()).some(({ stopped_until }) => stopped_until)) return false;
  const rows = await db()
    .update(runs)
    .set({ trial_order: sql`${runs.trial_order} || ${`{${batch.join()}}`}::text::integer[]` })
    .where(and(hasExecutor(run_id, executor), not(sql`(${notStopped(runs.team)})`)))
    .returning({ id: runs.id });
  return rows.length > 0;
}

/** A child in a run's flow. It runs its batch, takes the next, and goes to the back of the queue with that. */
export async function workTrialsJob(job: TrialsJob, context: JobContext<TrialsJob>, open: OpenRun): Promise<void> {
  const { watch, concurrency } = open;
  // The last batch may have run on another worker, whose spending this one has yet to hear of.
  if (job.alone) await watch.reportProgress();
  const { errored, ms } = await open.runTrials({
    ...job,
    batch: (await handBackIfStopped(job)) ? [] : job.batch,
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
