import { and, eq, inArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { RunListing } from '@/core/benchmark/run';
import type { ComparisonBrief } from '@/core/comparison/comparison';
import { groupBy } from '@/core/group-by';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/access/authorize';
import { verdictsOf } from '@/services/comparisons/history-verdicts';
import { IN_HISTORY } from '@/services/runs/find-baseline';
import { storedListing } from '@/services/runs/list-runs';
import { type RunRow, selectRuns } from '@/services/runs/run-rows';
import { type BenchmarkListing, listBenchmarks } from './list-benchmarks';

const TREND_RUNS = 12;

export interface BenchmarkStanding extends BenchmarkListing {
  /** The scores of its last complete runs, oldest first. */
  trend: number[];
  /** The newest of those, and how it compares with its baseline. */
  judged: RunListing | null;
  brief: ComparisonBrief | null;
}

/** The complete ones among each benchmark's last runs, oldest first. */
function recentRuns(actor: Actor, benchmarkIds: string[]): Promise<RunRow[]> {
  const recent = sql`select recent.id from unnest(${`{${benchmarkIds}}`}::text::uuid[]) as benchmark(id), lateral (
    select id from ${runs} where benchmark_id = benchmark.id and ${and(readableTeams(actor, runs.team), IN_HISTORY)}
    order by created_at desc, name desc limit ${TREND_RUNS}
  ) as recent`;
  return selectRuns(and(sql`${runs.id} = any(array(${recent}))`, eq(runs.status, 'complete')));
}

/** Every benchmark with where it stands. A run that is under way or was cancelled hides no earlier verdict. */
export async function listStandings(actor: Actor): Promise<BenchmarkStanding[]> {
  const benchmarks = await listBenchmarks(actor);
  const recent = await recentRuns(
    actor,
    benchmarks.map(({ id }) => id),
  );
  const complete = groupBy(recent.map(storedListing), ({ benchmark_id }) => benchmark_id);
  const newest = [...complete.values()].flatMap((own) => own.at(-1)?.id ?? []);
  const briefs = await verdictsOf(actor, inArray(runs.id, newest));
  return benchmarks.map((benchmark) => {
    const own = complete.get(benchmark.id) ?? [];
    const judged = own.at(-1) ?? null;
    return {
      ...benchmark,
      trend: own.flatMap(({ score }) => score ?? []),
      judged,
      brief: briefs.get(judged?.id ?? '') ?? null,
    };
  });
}
