import { and, eq, isNotNull, type SQL } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { runs } from '@/db/schema/runs';
import { authorize } from '@/services/authorize';
import { getRun } from '@/services/runs/get-run';
import { getBenchmark } from './list-benchmarks';

/** Accepts a run, and pins it if its benchmark meets `pinIf`. */
async function accept(actor: Actor, runRef: string, pinIf?: SQL): Promise<void> {
  const { id, name, team, status, benchmark_id, purpose } = await getRun(actor, runRef);
  authorize(actor, 'change', team);
  if (status !== 'complete' || benchmark_id === null || purpose === 'confirmation' || purpose === 'candidate') {
    throw new SkillgaugeError(
      'conflict',
      `Only a complete run of a benchmark can be its baseline, and "${name}" is not one.`,
    );
  }
  const benchmark = and(eq(benchmarks.id, benchmark_id), pinIf);
  await db().update(benchmarks).set({ baseline_id: id }).where(benchmark);
  await db().update(runs).set({ accepted: true }).where(eq(runs.id, id));
}

/** From now on, new runs of this run's benchmark are compared with it, in place of the run before them. */
export function pinBaseline(actor: Actor, runRef: string): Promise<void> {
  return accept(actor, runRef);
}

/** Ends a standing regression by taking this run's results as the new level. A pin moves to it. */
export function acceptRun(actor: Actor, runRef: string): Promise<void> {
  return accept(actor, runRef, isNotNull(benchmarks.baseline_id));
}

export async function unpinBaseline(actor: Actor, benchmarkId: string): Promise<void> {
  const { id, team } = await getBenchmark(actor, benchmarkId);
  authorize(actor, 'change', team);
  await db().update(benchmarks).set({ baseline_id: null }).where(eq(benchmarks.id, id));
}
