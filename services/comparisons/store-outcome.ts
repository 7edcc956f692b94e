import { and, eq } from 'drizzle-orm';
import type { ComparisonOutcome, TrialComparison } from '@/core/comparisons/comparison';
import type { Sides } from '@/core/runs/sides';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { type StoredComparison, saveComparison } from './comparison-rows';
import type { RunPair } from './load-pair';

/** Goes up when an outcome gains a field or is worded anew, so that stored ones are made again. */
const OUTCOME_FORMAT = 2;

export function outcomeKey(revisions: Sides<number>, freshTrials: number): string {
  return `${OUTCOME_FORMAT}/${revisions.baseline}/${revisions.candidate}/${freshTrials}`;
}

/** Keeps the outcome for histories, and on the candidate itself if this is the baseline that it is judged against. */
export async function storeOutcome(
  pair: RunPair,
  stored: StoredComparison | null,
  result: TrialComparison,
): Promise<ComparisonOutcome> {
  const { baseline_id, candidate_id } = pair.ids;
  const { verdict, leans_to, headline, evidence, score_delta, score_interval, token_delta_pct, cost_delta_pct } =
    result;
  const figures = { score_delta, score_interval, token_delta_pct, cost_delta_pct };
  const newly_failing = result.prompts.filter(({ change }) => change === 'newly_failing').length;
  const counts = { shared_prompts: result.prompts.length, newly_failing };
  const outcome = { baseline_id, verdict, leans_to, headline, evidence, ...figures, ...counts };
  const outcome_key = outcomeKey(pair.revisions, stored?.fresh.length ?? 0);
  if (stored?.outcome_key !== outcome_key) await saveComparison(pair.ids, { outcome, outcome_key });

  const { run } = pair.candidate;
  const judged = outcome.shared_prompts > 0 && run.status === 'complete' && pair.baseline.run.status === 'complete';
  if (judged && run.verdict !== verdict) {
    await db()
      .update(runs)
      .set({ verdict })
      .where(and(eq(runs.id, candidate_id), eq(runs.baseline_id, baseline_id)));
  }
  return outcome;
}
