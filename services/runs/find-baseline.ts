import { and, desc, eq, isNull, sql } from 'drizzle-orm';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { runs } from '@/db/schema/runs';
import type { RunRow } from './run-rows';

/** The runs that make up a benchmark's history: not siblings, confirmations or candidates. */
export const IN_HISTORY = and(eq(runs.purpose, 'benchmark'), isNull(runs.variant));

/** The benchmark's pinned baseline, or else its last complete run before this one. */
export async function usualBaselineOf({ id, benchmark_id, created_at, name }: RunRow): Promise<string | null> {
  if (benchmark_id === null) return null;
  const [benchmark] = await db()
    .select({ pinned: benchmarks.baseline_id })
    .from(benchmarks)
    .where(eq(benchmarks.id, benchmark_id));
  if (benchmark?.pinned && benchmark.pinned !== id) return benchmark.pinned;
  const earlier = sql`(${runs.created_at}, ${runs.name}) < (${created_at.toISOString()}::timestamptz, ${name})`;
  const [previous] = await db()
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.benchmark_id, benchmark_id), IN_HISTORY, eq(runs.status, 'complete'), earlier))
    .orderBy(desc(runs.created_at), desc(runs.name))
    .limit(1);
  return previous?.id ?? null;
}
