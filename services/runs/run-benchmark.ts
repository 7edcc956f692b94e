import type { Actor } from '@/core/access/actor';
import type { Run } from '@/core/benchmark/run';
import { discardRuns } from './discard-runs';
import { type ExecuteOptions, executeRun } from './execute-run';
import { getRun } from './get-run';
import { planRuns, type RunGroup, type RunRequest } from './plan-runs';

/** Executes a group's runs in this process, one after another. If one cannot start, the error is thrown. */
export async function executeGroup(actor: Actor, { runs }: RunGroup, options: ExecuteOptions = {}): Promise<void> {
  try {
    for (const { id } of runs) await executeRun(actor, id, options);
  } catch (error) {
    await discardRuns(runs);
    throw error;
  }
}

/** Runs a benchmark file from start to end in this process, and returns its main run. */
export async function runBenchmark(
  actor: Actor,
  request: Omit<RunRequest, 'for_workers'>,
  options?: ExecuteOptions,
): Promise<Run> {
  const group = await planRuns(actor, request);
  await executeGroup(actor, group, options);
  return getRun(actor, group.main.id);
}
