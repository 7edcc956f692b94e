import { and, eq, inArray, isNull, type SQL, sql } from 'drizzle-orm';
import pLimit from 'p-limit';
import type { Actor } from '@/core/access/actor';
import type { ComparisonBrief, Sides } from '@/core/comparison/comparison';
import { groupBy } from '@/core/group-by';
import { isUuid } from '@/core/storage/digest';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { comparisons } from '@/db/schema/comparisons';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/access/authorize';
import { type RunRow, selectRuns } from '@/services/runs/run-rows';
import { refreshRuns } from '@/services/runs/store-summary';
import { findComparison } from './comparison-rows';
import { loadPair } from './load-pair';
import { briefKey, storeBrief } from './store-brief';

/** Each complete run of a benchmark, oldest first, with what it is judged against. */
function pairsOf(rows: RunRow[], pinned: string | null, elsewhere: RunRow[]): Array<Sides<RunRow>> {
  const byId = new Map([...rows, ...elsewhere].map((row) => [row.id, row]));
  const pairs: Array<Sides<RunRow>> = [];
  let previous: string | null = null;
  for (const candidate of rows) {
    if (candidate.purpose !== 'benchmark' || candidate.status !== 'complete') continue;
    // An executed run keeps the baseline that it had when it finished.
    const own = candidate.origin === 'imported' ? null : candidate.baseline_id;
    const baseline = byId.get(own ?? (pinned === candidate.id ? null : pinned) ?? previous ?? '');
    if (baseline?.status === 'complete') pairs.push({ baseline, candidate });
    if (candidate.variant === null) previous = candidate.id;
  }
  return pairs;
}

async function workOut(actor: Actor, { baseline, candidate }: Sides<RunRow>): Promise<ComparisonBrief> {
  const pair = await loadPair(actor, { baseline: baseline.id, candidate: candidate.id });
  const stored = await findComparison(pair.ids);
  return storeBrief(pair, stored, pair.compare(stored?.fresh ?? []));
}

/**
 * By run id, the verdict of each of a benchmark's runs against its pinned baseline or previous run. Only those are
 * worked out whose runs have changed since the last look. `runIds` keeps to the runs that are shown.
 */
export async function getHistoryVerdicts(
  actor: Actor,
  benchmarkId: string,
  runIds?: string[],
): Promise<Map<string, ComparisonBrief>> {
  const readable = readableTeams(actor, runs.team);
  if (!isUuid(benchmarkId)) return new Map();
  const compared = and(readable, inArray(runs.purpose, ['benchmark', 'baseline']));
  await refreshRuns(compared);
  const [rows, [benchmark], stored] = await Promise.all([
    selectRuns(and(compared, eq(runs.benchmark_id, benchmarkId))),
    db().select({ pinned: benchmarks.baseline_id }).from(benchmarks).where(eq(benchmarks.id, benchmarkId)),
    db()
      .select({
        id: runs.id,
        brief: comparisons.brief,
        key: comparisons.brief_key,
        fresh: sql<number>`jsonb_array_length(${comparisons.fresh})`,
      })
      .from(comparisons)
      .innerJoin(runs, eq(runs.id, comparisons.candidate_id))
      .where(and(readable, eq(runs.benchmark_id, benchmarkId))),
  ]);
  const here = new Set(rows.map(({ id }) => id));
  const foreign = rows.flatMap(({ baseline_id }) => (baseline_id === null || here.has(baseline_id) ? [] : baseline_id));
  const elsewhere = foreign.length > 0 ? await selectRuns(and(readable, inArray(runs.id, foreign))) : [];

  const shown = runIds ? new Set(runIds) : here;
  const pairs = pairsOf(rows, benchmark?.pinned ?? null, elsewhere).filter(({ candidate }) => shown.has(candidate.id));
  const briefs = groupBy(stored, ({ id }) => id);
  const entries = await pLimit(4).map(pairs, async ({ baseline, candidate }): Promise<[string, ComparisonBrief]> => {
    const kept = briefs.get(candidate.id)?.find(({ brief }) => brief?.baseline_id === baseline.id);
    const current =
      kept && kept.key === briefKey({ baseline: baseline.revision, candidate: candidate.revision }, kept.fresh);
    const brief = (current && kept.brief) || (await workOut(actor, { baseline, candidate }));
    const verdict = brief.shared_prompts > 0 ? brief.verdict : null;
    if (candidate.origin === 'imported' && (candidate.baseline_id !== baseline.id || candidate.verdict !== verdict)) {
      await db().update(runs).set({ baseline_id: baseline.id, verdict }).where(eq(runs.id, candidate.id));
    }
    return [candidate.id, brief];
  });
  return new Map(entries);
}

/** An imported run never finishes here, so nothing else gives it a verdict until somebody looks at its history. */
export async function judgeImportedRuns(actor: Actor, condition: SQL | undefined): Promise<void> {
  const imported = and(readableTeams(actor, runs.team), eq(runs.origin, 'imported'), condition);
  await refreshRuns(imported);
  const unjudged = await db()
    .select({ id: runs.id, benchmark_id: runs.benchmark_id })
    .from(runs)
    .where(and(imported, eq(runs.status, 'complete'), isNull(runs.baseline_id)));
  for (const [benchmarkId, own] of groupBy(unjudged, ({ benchmark_id }) => benchmark_id)) {
    if (benchmarkId)
      await getHistoryVerdicts(
        actor,
        benchmarkId,
        own.map(({ id }) => id),
      );
  }
}
