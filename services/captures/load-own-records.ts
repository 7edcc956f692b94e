import type { CaptureRecord } from '@/core/records/record';
import { loadRecords } from '@/services/captures/query/load-records';

/** Records as they were stored, without the tool results that later calls brought. It does not check access. */
export function loadOwnRecords(ids: readonly string[]): Promise<Map<string, CaptureRecord>> {
  return loadRecords(ids.map((id) => ({ id, answer_id: null, tool_wait_ms: null })));
}
