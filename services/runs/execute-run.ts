import { and, eq, ne, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { RunSpec } from '@/core/runs/run';
import { RunStop } from '@/core/runs/run-stop';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { type TrialSettings, withOpenTrials } from './execution/open-trials';
import { endRun, releaseRun, startExecution } from './execution/run-state';
import { watchRun } from './execution/run-watch';
import { loadSpec, type RunRow, requireRunRow } from './run-rows';

export interface ExecuteOptions extends TrialSettings {
  /** Cancels the run. Aborted with a `RunStop`, it ends the run for that reason instead. */
  signal?: AbortSignal;
  /** If it throws, the run ends with that error. */
  beforeTrials?(run: RunRow, spec: RunSpec): Promise<void>;
  /** Called for a run that is complete, while it can still be cancelled through `signal`. */
  afterEnd?(run: RunRow, signal: AbortSignal): Promise<void>;
}

/**
 * Executes a queued run in this process. Stored trials are not repeated, and a run
 * that is not queued is left alone, so this is safe to call twice. If this process cannot start on it, as with a
 * missing key, the run is marked incomplete and the error is thrown.
 */
export async function executeRun(actor: Actor, id: string, options: ExecuteOptions = {}): Promise<void> {
  const run = await requireRunRow(actor, id, 'change');
  if (run.status !== 'queued') return;
  const spec = await loadSpec(run);
  const executor = await startExecution(run.id, eq(runs.status, 'queued'), { status: 'running' });
  if (!executor) return;
  const watch = await watchRun(run, executor, { signal: options.signal });

  async function runAllTrials(): Promise<void> {
    await options.beforeTrials?.(run, spec);
    await withOpenTrials(actor, { ...options, run, spec, watch }, (runTrials) =>
      runTrials({ concurrency: spec.benchmark.concurrency, recover: true }),
    );
  }

  try {
    if (!watch.stopped()) {
      await runAllTrials().catch(async (error: unknown) => {
        await endRun(run, executor, RunStop.from(error));
        throw error;
      });
    }
    await watch.reportProgress();
    if (await endRun(run, executor, watch.stopped())) await options.afterEnd?.(run, watch.signal);
  } finally {
    await watch.close();
    await releaseRun(run.id, executor);
  }
}

/** Lets `executeRun` run the trials that a run lacks, wherever it was left. A process that is still at it loses it. */
export async function reopenRun(id: string): Promise<void> {
  await db()
    .update(runs)
    .set({ status: 'queued', cancel_requested: false, executor: null, heartbeat_at: sql`now()` })
    .where(and(eq(runs.id, id), ne(runs.status, 'complete')));
}
