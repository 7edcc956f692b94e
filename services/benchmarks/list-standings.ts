import pLimit from 'p-limit';
import type { Actor } from '@/core/access/actor';
import type { RunListing } from '@/core/benchmark/run';
import type { ComparisonBrief } from '@/core/comparison/comparison';
import { getHistoryVerdicts } from '@/services/comparisons/history-verdicts';
import { getBenchmarkHistory } from './benchmark-history';
import { type BenchmarkListing, listBenchmarks } from './list-benchmarks';

const TREND_RUNS = 12;

export interface BenchmarkStanding extends BenchmarkListing {
  /** The scores of its last complete runs, oldest first. */
  trend: number[];
  /** The newest of those, and how it compares with its baseline. */
  judged: RunListing | null;
  brief: ComparisonBrief | null;
}

async function standingOf(actor: Actor, benchmark: BenchmarkListing): Promise<BenchmarkStanding> {
  const recent = benchmark.runs > 0 ? await getBenchmarkHistory(actor, benchmark.id, { limit: TREND_RUNS }) : [];
  const complete = recent.filter(({ status }) => status === 'complete');
  const judged = complete.at(-1) ?? null;
  const brief = judged && (await getHistoryVerdicts(actor, benchmark.id, [judged.id])).get(judged.id);
  return { ...benchmark, trend: complete.flatMap(({ score }) => score ?? []), judged, brief: brief ?? null };
}

/** Every benchmark with where it stands. A run that is under way or was cancelled hides no earlier verdict. */
export async function listStandings(actor: Actor): Promise<BenchmarkStanding[]> {
  return pLimit(4).map(await listBenchmarks(actor), (benchmark) => standingOf(actor, benchmark));
}
