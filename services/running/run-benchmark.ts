import type { Actor } from '@/core/access/actor';
import type { Comparison } from '@/core/comparisons/comparison';
import type { Run } from '@/core/runs/run';
import { compareFinishedRun, confirmFurtherSetups } from '@/services/comparisons/compare-finished-run';
import { discardRuns } from '@/services/runs/discard-runs';
import { getRun } from '@/services/runs/get-run';
import { planRuns, type RunGroup, type RunRequest } from '@/services/runs/plan-runs';
import { executeAndCompare, type RunOptions } from './execute-and-compare';

/** Executes a group's runs here, one after another, and gives the main one's comparison. Throws if one cannot start. */
export async function executeGroup(
  actor: Actor,
  { main, runs }: RunGroup,
  options: RunOptions = {},
): Promise<Comparison | null> {
  try {
    const comparisons = new Map<string, Comparison | null>();
    for (const { id } of runs) comparisons.set(id, await executeAndCompare(actor, id, options));
    if (main.status !== 'complete') return comparisons.get(main.id) ?? null;
    // The main run was complete before this resume, so the loop skipped it. Its baseline or fresh trials were missing.
    await confirmFurtherSetups(actor, main, options.signal);
    return await compareFinishedRun(actor, main, options.signal);
  } catch (error) {
    await discardRuns(runs);
    throw error;
  }
}

/** Runs a benchmark file from start to end in this process, and returns its main run. */
export async function runBenchmark(
  actor: Actor,
  request: Omit<RunRequest, 'for_workers'>,
  options?: RunOptions,
): Promise<Run> {
  const group = await planRuns(actor, request);
  await executeGroup(actor, group, options);
  return getRun(actor, group.main.id);
}
