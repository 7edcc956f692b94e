import type { Actor } from '@/core/access/actor';
import type { Comparison } from '@/core/comparisons/comparison';
import type { RunSpec } from '@/core/runs/run';
import { compareFinishedRun } from '@/services/comparisons/compare-finished-run';
import type { Jeopardy } from '@/services/routing/check-benchmark';
import { type ExecuteOptions, executeRun } from '@/services/runs/execute-run';
import { checkEnvironment } from '@/services/runs/execution/environment';
import { isMainRun, type RunRow } from '@/services/runs/run-rows';
import { withSite } from '@/services/runs/run-site';

/** Makes the routing check that `jeopardy: true` asks for before a run's first trial; null if the run has none. */
export async function checkRunRouting(actor: Actor, run: RunRow, spec: RunSpec): Promise<Jeopardy | null> {
  const { team, benchmark_id } = run;
  if (!spec.benchmark.jeopardy || !benchmark_id || !isMainRun(run)) return null;
  // Most runs have no check, and need not load the router.
  const { checkPinned } = await import('@/services/routing/check-benchmark');
  return withSite(spec, async (site) => {
    await checkEnvironment(site);
    return checkPinned(actor, { team, benchmark_id }, { ...spec, ...site });
  });
}

export interface RunOptions extends Omit<ExecuteOptions, 'beforeTrials' | 'afterEnd'> {
  /** Gets the check that `jeopardy: true` asks for, before the first trial. */
  onRouting?(jeopardy: Jeopardy): void;
}

/** Executes a queued run in this process, with its routing check before it, and compares it with its baseline. */
export async function executeAndCompare(
  actor: Actor,
  id: string,
  options: RunOptions = {},
): Promise<Comparison | null> {
  let comparison: Comparison | null = null;
  await executeRun(actor, id, {
    ...options,
    async beforeTrials(run, spec) {
      const jeopardy = await checkRunRouting(actor, run, spec);
      if (jeopardy) options.onRouting?.(jeopardy);
    },
    async afterEnd(run, signal) {
      comparison = await compareFinishedRun(actor, run, signal);
    },
  });
  return comparison;
}
