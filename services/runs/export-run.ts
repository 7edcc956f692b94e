import type { Actor } from '@/core/access/actor';
import { overheadSession } from '@/core/benchmark/trial-record';
import type { CaptureRecord } from '@/core/capture/record';
import { exportCaptures } from '@/services/captures/export-captures';

/** A run's trials, then what else it paid for: the judge's calls and trials that were broken off. */
export async function* exportRun(actor: Actor, id: string): AsyncIterable<CaptureRecord> {
  yield* exportCaptures(actor, { run: id });
  yield* exportCaptures(actor, { session: overheadSession(id) });
}
