import { and, eq, exists, isNotNull, or } from 'drizzle-orm';
import { type BenchmarkTarget, benchmarkTarget } from '@/adapters/files/benchmark-target';
import type { Actor } from '@/core/access/actor';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { runs } from '@/db/schema/runs';
import { assertNotShared, assertOpenTo } from '@/services/access/ownership';
import { assertRunnable, readBenchmarkFor } from '@/services/benchmarks/owned-benchmark';

async function teamsRunning(path: string): Promise<string[]> {
  const hasRun = exists(
    db()
      .select()
      .from(runs)
      .where(and(eq(runs.benchmark_id, benchmarks.id), eq(runs.origin, 'executed'))),
  );
  const rows = await db()
    .select({ team: benchmarks.team })
    .from(benchmarks)
    .where(and(eq(benchmarks.path, path), or(isNotNull(benchmarks.cron), hasRun)));
  return rows.map(({ team }) => team);
}

/** The benchmark, present or new, that a team may add a prompt to. */
export async function writableBenchmark(actor: Actor, team: string, given: string): Promise<BenchmarkTarget> {
  await assertOpenTo(actor, team, [given]);
  const target = await benchmarkTarget(given);
  if (target.text === null) return target;
  await readBenchmarkFor(actor, team, target.file);
  await assertRunnable(actor, team, target.file);
  await assertNotShared(actor, team, target.file, await teamsRunning(target.path));
  return target;
}
