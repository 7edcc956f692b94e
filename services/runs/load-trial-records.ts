import type { TrialResult } from '@/core/benchmark/trial-result';
import type { CaptureRecord } from '@/core/capture/record';
import { loadRecords } from '@/services/captures/query/load-records';

/** The stored lines of trials that the caller may read, by capture id. A team that keeps usage only has none. */
export function loadTrialRecords(
  trials: readonly Pick<TrialResult, 'capture_id'>[],
): Promise<Map<string, CaptureRecord>> {
  return loadRecords(trials.map(({ capture_id }) => ({ id: capture_id, answer_id: null, tool_wait_ms: null })));
}
