import { batchesOf } from '@/core/batches';
import { activityOf, type TrialActivity } from '@/core/proposals/trial-activity';
import type { TrialResult } from '@/core/runs/trial-result';
import { loadCaptures } from './load-trial-records';

const BATCH = 20;

/** A batch at a time, so that a large run's conversations are never all in memory. */
export async function loadActivity(trials: readonly TrialResult[]): Promise<TrialActivity[]> {
  const activity: TrialActivity[] = [];
  for (const batch of batchesOf(trials, BATCH)) {
    const captures = await loadCaptures(batch);
    activity.push(...batch.map((trial, index) => activityOf(trial, captures[index]?.tool_calls ?? [])));
  }
  return activity;
}
