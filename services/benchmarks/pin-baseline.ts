import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { authorize } from '@/services/access/authorize';
import { getRun } from '@/services/runs/get-run';
import { getBenchmark } from './list-benchmarks';

/** From now on, new runs of this run's benchmark are compared with it, in place of the run before them. */
export async function pinBaseline(actor: Actor, runRef: string): Promise<void> {
  const { id, name, team, status, benchmark_id, purpose } = await getRun(actor, runRef);
  authorize(actor, 'change', team);
  if (status !== 'complete' || benchmark_id === null || purpose === 'confirmation' || purpose === 'candidate') {
    throw new SkillgaugeError(
      'conflict',
      `Only a complete run of a benchmark can be its baseline, and "${name}" is not one.`,
    );
  }
  await db().update(benchmarks).set({ baseline_id: id }).where(eq(benchmarks.id, benchmark_id));
}

export async function unpinBaseline(actor: Actor, benchmarkId: string): Promise<void> {
  const { id, team } = await getBenchmark(actor, benchmarkId);
  authorize(actor, 'change', team);
  await db().update(benchmarks).set({ baseline_id: null }).where(eq(benchmarks.id, id));
}
