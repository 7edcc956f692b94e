import { and, eq, inArray, isNotNull, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type ComparisonOutcome, isRegression } from '@/core/comparisons/comparison';
import { groupBy } from '@/core/group-by';
import { furtherAgents } from '@/core/runs/agent-rows';
import type { RunListing } from '@/core/runs/run';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/authorize';
import { verdictsOf } from '@/services/comparisons/history-verdicts';
import { IN_HISTORY, standingRegression } from '@/services/runs/find-baseline';
import { storedListing } from '@/services/runs/list-runs';
import { type RunRow, selectRuns } from '@/services/runs/run-rows';
import { refreshRuns } from '@/services/runs/store-summary';
import { type BenchmarkListing, listBenchmarks } from './list-benchmarks';

const TREND_RUNS = 12;

export interface BenchmarkStanding extends BenchmarkListing {
  /** The scores of its last complete runs, oldest first. */
  trend: number[];
  /** The newest of those, and how it compares with its baseline. */
  judged: RunListing | null;
  outcome: ComparisonOutcome | null;
  /** The regression that stands, which may be that of an earlier run. Null once it is fixed or accepted. */
  regression: { run_id: string; outcome: ComparisonOutcome } | null;
  /** The further agents that fail in the newest run. */
  failing_agents: RunListing[];
}

/** The complete ones among each benchmark's last runs, oldest first. */
function recentRuns(actor: Actor, benchmarkIds: string[]): Promise<RunRow[]> {
  const recent = sql`select recent.id from unnest(${`{${benchmarkIds}}`}::text::uuid[]) as benchmark(id), lateral (
    select id from ${runs} where benchmark_id = benchmark.id and ${and(readableTeams(actor, runs.team), IN_HISTORY)}
    order by created_at desc, name desc limit ${TREND_RUNS}
  ) as recent`;
  return selectRuns(and(sql`${runs.id} = any(array(${recent}))`, eq(runs.status, 'complete')));
}

/** Every benchmark, or `only` one, with where it stands. A run that is under way or was cancelled hides no earlier verdict. */
export async function listStandings(actor: Actor, only?: string): Promise<BenchmarkStanding[]> {
  const benchmarks = (await listBenchmarks(actor)).filter(({ id }) => id === (only ?? id));
  const recent = await recentRuns(
    actor,
    benchmarks.map(({ id }) => id),
  );
  const complete = groupBy(recent.map(storedListing), ({ benchmark_id }) => benchmark_id);
  const newest = [...complete.values()].flatMap((own) => own.at(-1)?.id ?? []);
  const outcomes = await verdictsOf(actor, inArray(runs.id, newest));
  const standing = await db()
    .select({ newest: runs.id, id: standingRegression('id', '<=') })
    .from(runs)
    .where(inArray(runs.id, newest));
  const fallen = new Map(standing.flatMap(({ newest, id }) => (id ? [[newest, id]] : [])));
  const falls = await verdictsOf(actor, inArray(runs.id, [...fallen.values()]));
  const groups = [...complete.values()].flatMap((own) => own.at(-1)?.group_id ?? []);
  const inGroups = and(inArray(runs.group_id, groups), eq(runs.purpose, 'benchmark'), isNotNull(runs.variant));
  await refreshRuns(inGroups);
  const siblings = groupBy((await selectRuns(inGroups)).map(storedListing), ({ group_id }) => group_id);
  return benchmarks.map((benchmark) => {
    const own = complete.get(benchmark.id) ?? [];
    const judged = own.at(-1) ?? null;
    const run_id = fallen.get(judged?.id ?? '') ?? '';
    const fall = falls.get(run_id);
    const agents = judged ? furtherAgents(judged, siblings.get(judged.group_id) ?? []) : [];
    return {
      ...benchmark,
      regression: fall && isRegression(fall.verdict) ? { run_id, outcome: fall } : null,
      failing_agents: agents.filter(({ status, passed }) => status === 'complete' && !passed),
      trend: own.flatMap(({ score }) => score ?? []),
      judged,
      outcome: outcomes.get(judged?.id ?? '') ?? null,
    };
  });
}
