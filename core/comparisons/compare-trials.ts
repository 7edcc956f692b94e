import { mean } from '@/core/arithmetic';
import { mostlyPassed } from '@/core/runs/pass-count';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import { adviceOf } from './advice';
import { comparePrompts } from './compare-prompts';
import { type FreshTrial, PROMPT_CHANGES, type PromptComparison, type TrialComparison } from './comparison';
import { pairTrials, testedPairs } from './pair-trials';
import { scoreChange } from './score-change';
import { usageChange } from './usage-change';
import { leaningOf, verdictOf } from './verdict';
import { evidenceOf, headlineOf } from './wording';

export interface CompareOptions {
  fresh?: readonly FreshTrial[];
  /** False if no trial of either run read or wrote a prompt cache. */
  cache_used?: boolean;
  /** False for runs that came as results only, whose flips can get no fresh trials. */
  repeatable?: boolean;
}

function mostPressingFirst(a: PromptComparison, b: PromptComparison): number {
  return PROMPT_CHANGES.indexOf(a.change) - PROMPT_CHANGES.indexOf(b.change);
}

/** Four times the trials halve the noise. */
function moreTrials(prompts: PromptComparison[]): number {
  const fewest = prompts.reduce(
    (least, { baseline, candidate }) => Math.min(least, baseline.trials, candidate.trials),
    250,
  );
  return 4 * fewest;
}

export function compareTrials(
  trials: Sides<readonly TrialResult[]>,
  { fresh = [], cache_used = true, repeatable = true }: CompareOptions = {},
): TrialComparison {
  const { pairs, left_out } = pairTrials(trials);
  const prompts = comparePrompts(pairs, fresh);
  const tested = testedPairs(pairs);
  const score = scoreChange(prompts, tested === pairs ? prompts : comparePrompts(tested, []));
  const { usage, totals } = usageChange(pairs, cache_used);
  const facts = { ...score, ...usage, prompts };

  const verdict = verdictOf(facts);
  const undecided = verdict === 'inconclusive' && prompts.length > 0;
  const leans_to = undecided ? leaningOf(facts) : null;
  const tokenGrowth = usage.token_delta_pct ?? 0;
  return {
    verdict,
    headline: headlineOf(verdict, leans_to, facts),
    evidence: evidenceOf({ ...facts, verdict }),
    leans_to,
    ...(undecided ? adviceOf(facts, moreTrials(prompts), repeatable) : { advice: null, suggested_trials: null }),
    ...score,
    ...usage,
    efficiency: score.score_delta !== null && tokenGrowth > 0 ? score.score_delta / tokenGrowth : null,
    totals: bothSides((side) => ({
      score: mean(prompts.map((prompt) => prompt[side].score)),
      prompts_passed: prompts.filter((prompt) => mostlyPassed(prompt[side])).length,
      ...totals[side],
    })),
    prompts: prompts.toSorted(mostPressingFirst),
    left_out,
  };
}
