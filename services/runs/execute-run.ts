import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { RunStop } from '@/core/benchmark/run-stop';
import type { Comparison } from '@/core/comparison/comparison';
import { runs } from '@/db/schema/runs';
import type { Jeopardy } from '@/services/routing/check-benchmark';
import { compareFinishedRun } from './compare-finished-run';
import { checkRunRouting, type TrialSettings, withOpenTrials } from './execution/open-trials';
import { endRun, releaseRun, startExecution } from './execution/run-state';
import { watchRun } from './execution/run-watch';
import { loadSpec, requireRunRow } from './run-rows';

export interface ExecuteOptions extends TrialSettings {
  /** Cancels the run. Aborted with a `RunStop`, it ends the run for that reason instead. */
  signal?: AbortSignal;
  /** Gets the check that `jeopardy: true` asks for, before the first trial. */
  onRouting?(jeopardy: Jeopardy): void;
}

/**
 * Executes a queued run in this process, and compares it with its baseline. Stored trials are not repeated, and a run
 * that is not queued is left alone, so this is safe to call twice. If this process cannot start on it, as with a
 * missing key, the run is marked incomplete and the error is thrown.
 */
export async function executeRun(actor: Actor, id: string, options: ExecuteOptions = {}): Promise<Comparison | null> {
  const run = await requireRunRow(actor, id, 'change');
  if (run.status !== 'queued') return null;
  const spec = await loadSpec(run);
  const executor = await startExecution(run.id, eq(runs.status, 'queued'), { status: 'running' });
  if (!executor) return null;
  const watch = await watchRun(run, executor, { signal: options.signal });

  async function runAllTrials(): Promise<void> {
    const jeopardy = await checkRunRouting(actor, run, spec);
    if (jeopardy) options.onRouting?.(jeopardy);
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
    return (await endRun(run, executor, watch.stopped())) ? await compareFinishedRun(actor, run, watch.signal) : null;
  } finally {
    await watch.close();
    await releaseRun(run.id, executor);
  }
}
