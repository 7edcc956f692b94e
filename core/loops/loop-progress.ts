import { compareTrials } from '@/core/comparisons/compare-trials';
import { formatScore } from '@/core/format/number';
import type { Step } from '@/core/proposals/effect';
import type { TrialResult } from '@/core/runs/trial-result';
import { type LoopCandidate, type LoopPoint, PATIENCE } from './loop';

export function pointOf(trials: TrialResult[]): LoopPoint {
  const { score, tokens } = compareTrials({ baseline: trials, candidate: trials }).totals.candidate;
  return { score, tokens };
}

export function meetsTarget({ score }: Pick<LoopPoint, 'score'>, target: number): boolean {
  return (score ?? 0) >= target;
}

/** A candidate's latest trials of each prompt, and the `earlier` ones where it was not run. */
export function trialsAfter(earlier: TrialResult[], steps: readonly Step[]): TrialResult[] {
  return steps.reduce((trials, { trials: { candidate } }) => {
    const fresh = new Set(candidate.map(({ prompt_id }) => prompt_id));
    return [...trials.filter(({ prompt_id }) => !fresh.has(prompt_id)), ...candidate];
  }, earlier);
}

/** The best first: by score on the validation prompts, then on the training ones, then by tokens. */
export function byMerit(a: readonly Step[], b: readonly Step[]): number {
  const merits = (steps: readonly Step[]): number[] => {
    const totals = steps.filter(({ stage }) => stage === 'validating').map((step) => step.comparison.totals.candidate);
    return [...totals.map(({ score }) => score ?? 0), ...totals.map(({ tokens }) => -(tokens ?? 0))];
  };
  const [first, second] = [merits(a), merits(b)];
  return first.map((merit, index) => (second[index] ?? 0) - merit).find(Boolean) ?? 0;
}

export function isPlateau(history: readonly LoopCandidate[], rounds: number): boolean {
  return rounds - (history.findLast(({ status }) => status === 'kept')?.round ?? 0) >= PATIENCE;
}

/** What each earlier attempt set out to do and how it went. Scores are totals, so no held-out prompt shows. */
export function lessonsOf(history: readonly LoopCandidate[]): string[] {
  return history.map(({ round, status, reason, rationale, point }) => {
    const outcome =
      status === 'kept'
        ? `It is in the skill now, and took the score to ${formatScore(point?.score)}.`
        : (reason ?? 'It passed its tests; try another way.');
    return `Round ${round}: ${outcome}${rationale && ` Its idea was: ${rationale}`}`;
  });
}
