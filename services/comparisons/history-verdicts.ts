import { and, eq, inArray, isNull, type SQL, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import pLimit from 'p-limit';
import type { Actor } from '@/core/access/actor';
import type { ComparisonBrief } from '@/core/comparison/comparison';
import { isUuid } from '@/core/storage/digest';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { comparisons } from '@/db/schema/comparisons';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/access/authorize';
import type { RunRow } from '@/services/runs/run-rows';
import { refreshRuns } from '@/services/runs/store-summary';
import { findComparison } from './comparison-rows';
import { loadPair } from './load-pair';
import { briefKey, storeBrief } from './store-brief';

interface Pair {
  candidate: Pick<RunRow, 'id' | 'revision' | 'origin' | 'baseline_id' | 'verdict'>;
  baseline: Pick<RunRow, 'id' | 'revision'>;
  kept: ComparisonBrief | null;
  key: string | null;
  fresh: number;
}

const baselines = alias(runs, 'baselines');

/** An executed run keeps the baseline that it had when it finished. Else it is the pinned one, or the run before. */
const JUDGED_AGAINST = sql`coalesce(
  case when ${runs.origin} <> 'imported' then ${runs.baseline_id} end,
  nullif(${benchmarks.baseline_id}, ${runs.id}),
  (
    select id from runs as earlier
    where benchmark_id = ${runs.benchmark_id} and purpose = 'benchmark' and status = 'complete' and variant is null
      and created_at <= ${runs.created_at} and (created_at, name) < (${runs.created_at}, ${runs.name})
    order by created_at desc, name desc limit 1
  )
)`;

/** Complete runs, each with what it is judged against and the stored outcome of that. */
function selectPairs(actor: Actor, wanted: SQL | undefined): Promise<Pair[]> {
  const { id, revision, origin, baseline_id, verdict } = runs;
  const complete = and(eq(runs.purpose, 'benchmark'), eq(runs.status, 'complete'), eq(baselines.status, 'complete'));
  return db()
    .select({
      candidate: { id, revision, origin, baseline_id, verdict },
      baseline: { id: baselines.id, revision: baselines.revision },
      kept: comparisons.brief,
      key: comparisons.brief_key,
      fresh: sql<number>`coalesce(jsonb_array_length(${comparisons.fresh}), 0)`,
    })
    .from(runs)
    .innerJoin(benchmarks, eq(benchmarks.id, runs.benchmark_id))
    .innerJoin(baselines, eq(baselines.id, JUDGED_AGAINST))
    .leftJoin(comparisons, and(eq(comparisons.candidate_id, id), eq(comparisons.baseline_id, baselines.id)))
    .where(and(readableTeams(actor, runs.team), readableTeams(actor, baselines.team), complete, wanted))
    .orderBy(runs.created_at, runs.name);
}

async function briefOf(actor: Actor, { baseline, candidate, kept, key, fresh }: Pair): Promise<ComparisonBrief> {
  if (kept && key === briefKey({ baseline: baseline.revision, candidate: candidate.revision }, fresh)) return kept;
  const pair = await loadPair(actor, { baseline: baseline.id, candidate: candidate.id });
  const stored = await findComparison(pair.ids);
  return storeBrief(pair, stored, pair.compare(stored?.fresh ?? []));
}

/** By run id, the verdicts of the matching runs, whose summaries are up to date. Only those that changed are worked out. */
export async function verdictsOf(actor: Actor, wanted: SQL | undefined): Promise<Map<string, ComparisonBrief>> {
  const entries = await pLimit(4).map(
    await selectPairs(actor, wanted),
    async (pair): Promise<[string, ComparisonBrief]> => {
      const { baseline, candidate } = pair;
      const brief = await briefOf(actor, pair);
      const verdict = brief.shared_prompts > 0 ? brief.verdict : null;
      if (candidate.origin === 'imported' && (candidate.baseline_id !== baseline.id || candidate.verdict !== verdict)) {
        await db().update(runs).set({ baseline_id: baseline.id, verdict }).where(eq(runs.id, candidate.id));
      }
      return [candidate.id, brief];
    },
  );
  return new Map(entries);
}

/** Each of a benchmark's runs against its pinned baseline or previous run. `runIds` keeps to the runs that are shown. */
export async function getHistoryVerdicts(
  actor: Actor,
  benchmarkId: string,
  runIds?: string[],
): Promise<Map<string, ComparisonBrief>> {
  const readable = readableTeams(actor, runs.team);
  if (!isUuid(benchmarkId)) return new Map();
  await refreshRuns(and(readable, inArray(runs.purpose, ['benchmark', 'baseline'])));
  return verdictsOf(actor, and(eq(runs.benchmark_id, benchmarkId), runIds && inArray(runs.id, runIds)));
}

/** An imported run never finishes here, so nothing else gives it a verdict until somebody looks at its history. */
export async function judgeImportedRuns(actor: Actor, condition: SQL | undefined): Promise<void> {
  const imported = and(readableTeams(actor, runs.team), eq(runs.origin, 'imported'), condition);
  await refreshRuns(imported);
  await verdictsOf(actor, and(imported, isNull(runs.baseline_id)));
}
