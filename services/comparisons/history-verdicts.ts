import { and, eq, inArray, isNull, type SQL, sql } from 'drizzle-orm';
import { alias } from 'drizzle-orm/pg-core';
import pLimit from 'p-limit';
import type { Actor } from '@/core/access/actor';
import type { ComparisonOutcome } from '@/core/comparisons/comparison';
import { isUuid } from '@/core/digest';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { comparisons } from '@/db/schema/comparisons';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/authorize';
import { USUAL_BASELINE } from '@/services/runs/find-baseline';
import type { RunRow } from '@/services/runs/run-rows';
import { refreshRuns } from '@/services/runs/store-summary';
import { findComparison } from './comparison-rows';
import { loadPair } from './load-pair';
import { outcomeKey, storeOutcome } from './store-outcome';

interface Pair {
  candidate: Pick<RunRow, 'id' | 'revision' | 'origin' | 'baseline_id' | 'verdict'>;
  baseline: Pick<RunRow, 'id' | 'revision'>;
  kept: ComparisonOutcome | null;
  key: string | null;
  fresh: number;
}

const baselines = alias(runs, 'baselines');

/** An executed run keeps the baseline that it had when it finished. */
const JUDGED_AGAINST = sql`coalesce(case when ${runs.origin} <> 'imported' then ${runs.baseline_id} end, ${USUAL_BASELINE})`;

/** An imported run's baseline depends on the verdicts before it, so this many are judged along with the newest. */
const IMPORTED_TO_JUDGE = 30;

/** Complete runs, each with what it is judged against and the stored outcome of that. */
function selectPairs(actor: Actor, wanted: SQL | undefined): Promise<Pair[]> {
  const { id, revision, origin, baseline_id, verdict } = runs;
  const complete = and(eq(runs.purpose, 'benchmark'), eq(runs.status, 'complete'), eq(baselines.status, 'complete'));
  return db()
    .select({
      candidate: { id, revision, origin, baseline_id, verdict },
      baseline: { id: baselines.id, revision: baselines.revision },
      kept: comparisons.outcome,
      key: comparisons.outcome_key,
      fresh: sql<number>`coalesce(jsonb_array_length(${comparisons.fresh}), 0)`,
    })
    .from(runs)
    .innerJoin(benchmarks, eq(benchmarks.id, runs.benchmark_id))
    .innerJoin(baselines, eq(baselines.id, JUDGED_AGAINST))
    .leftJoin(comparisons, and(eq(comparisons.candidate_id, id), eq(comparisons.baseline_id, baselines.id)))
    .where(and(readableTeams(actor, runs.team), readableTeams(actor, baselines.team), complete, wanted))
    .orderBy(runs.created_at, runs.name);
}

/** A comparison holds both runs' trials in memory, so those of a history, and of pages opened together, take turns. */
const oneAtATime = pLimit(1);

async function outcomeOf(actor: Actor, { baseline, candidate, kept, key, fresh }: Pair): Promise<ComparisonOutcome> {
  const currentKey = outcomeKey({ baseline: baseline.revision, candidate: candidate.revision }, fresh);
  if (kept && key === currentKey) return kept;
  return oneAtATime(async () => {
    const stored = await findComparison({ baseline_id: baseline.id, candidate_id: candidate.id });
    if (stored?.outcome && stored.outcome_key === currentKey) return stored.outcome;
    const pair = await loadPair(actor, { baseline: baseline.id, candidate: candidate.id });
    return storeOutcome(pair, stored, pair.compare(stored?.fresh ?? []));
  });
}

/** Gives imported runs their baselines and verdicts. A regression among them changes the baseline of those after it. */
async function judgeInTurn(actor: Actor, wanted: SQL | undefined): Promise<void> {
  const imported = and(eq(runs.origin, 'imported'), wanted);
  for (let pass = 0, again = true; again && pass < IMPORTED_TO_JUDGE; pass++) {
    again = false;
    await pLimit(4).map(await selectPairs(actor, imported), async (pair) => {
      const { baseline, candidate } = pair;
      const outcome = await outcomeOf(actor, pair);
      const verdict = outcome.shared_prompts > 0 ? outcome.verdict : null;
      if (candidate.baseline_id === baseline.id && candidate.verdict === verdict) return;
      await db().update(runs).set({ baseline_id: baseline.id, verdict }).where(eq(runs.id, candidate.id));
      again = true;
    });
  }
}

/** By run id, the verdicts of the matching runs, whose summaries are up to date. Only those that changed are worked out. */
export async function verdictsOf(actor: Actor, wanted: SQL | undefined): Promise<Map<string, ComparisonOutcome>> {
  const imported = and(eq(runs.origin, 'imported'), wanted);
  const before = sql`select recent.id from (
    select benchmark_id, max(created_at) as newest from ${runs} where ${imported} group by 1
  ) as history, lateral (
    select id from runs as recent where recent.benchmark_id = history.benchmark_id and recent.created_at <= newest
    order by recent.created_at desc limit ${IMPORTED_TO_JUDGE}
  ) as recent`;
  const found = await db().execute<{ id: string }>(sql`${before} union select id from ${runs} where ${imported}`);
  if (found.length > 0)
    await judgeInTurn(actor, sql`${runs.id} = any(${`{${found.map(({ id }) => id)}}`}::text::uuid[])`);
  const entries = await pLimit(4).map(
    await selectPairs(actor, wanted),
    async (pair): Promise<[string, ComparisonOutcome]> => [pair.candidate.id, await outcomeOf(actor, pair)],
  );
  return new Map(entries);
}

/** Each of a benchmark's runs against its baseline. `runIds` keeps to the runs that are shown. */
export async function getHistoryVerdicts(
  actor: Actor,
  benchmarkId: string,
  runIds?: string[],
): Promise<Map<string, ComparisonOutcome>> {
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
