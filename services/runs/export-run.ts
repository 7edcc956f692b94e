import type { Actor } from '@/core/access/actor';
import type { CaptureRecord } from '@/core/records/record';
import { overheadSession } from '@/core/runs/trial-record';
import { exportCaptures } from '@/services/captures/export-captures';

/** A run's trials, then what else it paid for: the judge's calls and trials that were broken off. */
export async function* exportRun(actor: Actor, id: string): AsyncIterable<CaptureRecord> {
  yield* exportCaptures(actor, { run: id });
  yield* exportCaptures(actor, { session: overheadSession(id) });
}
