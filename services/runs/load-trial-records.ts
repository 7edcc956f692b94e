import { batchesOf } from '@/core/batches';
import { readCapture } from '@/core/captures/read-capture';
import { SkillgaugeError } from '@/core/errors';
import { activityOf, type TrialActivity } from '@/core/proposals/trial-activity';
import type { Capture } from '@/core/records/capture';
import type { CaptureRecord } from '@/core/records/record';
import type { TrialResult } from '@/core/runs/trial-result';
import { loadOwnRecords } from '@/services/captures/query/load-records';

/** The stored lines of trials that the caller may read, by capture id. A team that keeps usage only has none. */
export function loadTrialRecords(
  trials: readonly Pick<TrialResult, 'capture_id'>[],
): Promise<Map<string, CaptureRecord>> {
  return loadOwnRecords(trials.map(({ capture_id }) => capture_id));
}

/** In the order of the trials. */
export async function loadCaptures(trials: readonly Pick<TrialResult, 'capture_id'>[]): Promise<Capture[]> {
  const records = await loadTrialRecords(trials);
  return trials.map(({ capture_id }) => {
    const record = records.get(capture_id);
    if (record) return readCapture(record);
    throw new SkillgaugeError(
      'invalid',
      "A fix is written from a run's conversations, and this team keeps usage only.",
    );
  });
}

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
