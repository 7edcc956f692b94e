import { batchesOf } from '@/core/batches';
import type { TrialResult } from '@/core/benchmark/trial-result';
import type { Capture } from '@/core/capture/capture';
import { readCapture } from '@/core/capture/read-capture';
import { SkillgaugeError } from '@/core/errors';
import { type Conduct, conductOf } from '@/core/improvement/trial-conduct';
import { loadTrialRecords } from '@/services/runs/load-trial-records';

const BATCH = 20;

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

/** A batch at a time, so that a large run's conversations are never all in memory. */
export async function loadConduct(trials: readonly TrialResult[]): Promise<Conduct[]> {
  const conduct: Conduct[] = [];
  for (const batch of batchesOf(trials, BATCH)) {
    const captures = await loadCaptures(batch);
    conduct.push(...batch.map((trial, index) => conductOf(trial, captures[index]?.tool_calls ?? [])));
  }
  return conduct;
}
