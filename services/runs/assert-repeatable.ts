import type { Actor } from '@/core/access/actor';
import { assertStillOpen } from '@/services/benchmarks/owned-benchmark';
import { loadSpec, requireRunRow } from './run-rows';

/** For work that makes more trials of what a run pinned. A worker acts as the server, so this is asked at the start. */
export async function assertRepeatable(actor: Actor, runId: string): Promise<void> {
  const run = await requireRunRow(actor, runId);
  await assertStillOpen(actor, { ...run, ...(await loadSpec(run)) });
}
