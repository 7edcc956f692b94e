import { passesAssertions } from '@/core/captures/score';
import { groupBy } from '@/core/group-by';
import type { TrialResult } from '@/core/runs/trial-result';
import type { Objective } from './proposal';

export const MOST_TRACES = 8;
const MOST_FAILING = 6;
const MOST_PASSING = 3;

/** The assertions are asked too, since 0.1.0 stored a failure for any trial with a failed call. */
export function isFailing({ passed, failure, assertions }: TrialResult): boolean {
  return !passed || (failure !== null && !passesAssertions(assertions));
}

/** Takes from each group in turn, so that a rare cause is shown before a common one is repeated. */
function interleave(trials: readonly TrialResult[], groupOf: (trial: TrialResult) => string): TrialResult[] {
  const seen = new Map<string, number>();
  const ranked = trials.map((trial) => {
    const group = groupOf(trial);
    const rank = seen.get(group) ?? 0;
    seen.set(group, rank + 1);
    return { trial, rank };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ trial }) => trial);
}

function causeOf({ failure, assertions }: TrialResult): string {
  const failed = assertions.filter(({ passed }) => passed === false).map(({ type }) => type);
  return [...failed, failure?.replace(/\d+/g, '').slice(0, 60)].join();
}

/** One trial a prompt, the most informative first: failures of different causes, then the costliest successes. */
export function chooseEvidence(trials: readonly TrialResult[], objective: Objective): TrialResult[] {
  const worstFirst = trials
    .filter(({ errored }) => !errored)
    .sort((a, b) => +isFailing(b) - +isFailing(a) || a.score - b.score);
  const worstOfEach = [...groupBy(worstFirst, (trial) => trial.prompt_id).values()].flatMap((own) => own.slice(0, 1));
  const costliestFirst = worstOfEach.sort(
    (a, b) => (b.total_tokens ?? 0) - (a.total_tokens ?? 0) || a.prompt_id.localeCompare(b.prompt_id),
  );
  if (objective === 'tokens') return costliestFirst.slice(0, MOST_TRACES);
  const failing = interleave(costliestFirst.filter(isFailing), causeOf).slice(0, MOST_FAILING);
  const passing = costliestFirst.filter((trial) => !isFailing(trial));
  return [...failing, ...passing.slice(0, MOST_PASSING)].slice(0, MOST_TRACES);
}
