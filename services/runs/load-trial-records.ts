import type { TrialResult } from '@/core/benchmark/trial-result';
import type { CaptureRecord } from '@/core/capture/record';
import { loadOwnRecords } from '@/services/captures/load-own-records';

/** The stored lines of trials that the caller may read, by capture id. A team that keeps usage only has none. */
export function loadTrialRecords(
  trials: readonly Pick<TrialResult, 'capture_id'>[],
): Promise<Map<string, CaptureRecord>> {
  return loadOwnRecords(trials.map(({ capture_id }) => capture_id));
}
