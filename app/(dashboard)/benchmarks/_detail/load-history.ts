import type { Actor } from '@/core/access/actor';
import type { ComparisonOutcome } from '@/core/comparisons/comparison';
import type { RunListing } from '@/core/runs/run';
import { getHistoryVerdicts } from '@/services/comparisons/history-verdicts';
import { getBenchmarkHistory } from '@/services/history/benchmark-history';

export interface History {
  /** The history itself, oldest first. */
  main: RunListing[];
  /** With the other models, versions and baselines of the same stretch of time. */
  all: RunListing[];
  outcomes: Map<string, ComparisonOutcome>;
}

export async function loadHistory(actor: Actor, id: string, last: number): Promise<History> {
  const main = await getBenchmarkHistory(actor, id, { limit: last });
  const everything = await getBenchmarkHistory(actor, id, {
    variants: true,
    since: new Date(main[0]?.created_at ?? 0),
  });
  const beside = everything.filter((run) => run.variant !== null);
  const all = [...main, ...beside].sort((a, b) => a.created_at.localeCompare(b.created_at));
  const outcomes = await getHistoryVerdicts(
    actor,
    id,
    all.map((run) => run.id),
  );
  // An imported run has no verdict until a history has shown it.
  const judged = (run: RunListing): RunListing => {
    const outcome = outcomes.get(run.id);
    return outcome?.shared_prompts ? { ...run, baseline_id: outcome.baseline_id, verdict: outcome.verdict } : run;
  };
  return { main: main.map(judged), all: all.map(judged), outcomes };
}
