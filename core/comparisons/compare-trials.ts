import { mean } from '@/core/arithmetic';
import { plural } from '@/core/format/number';
import { mostlyPassed } from '@/core/runs/pass-count';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import { comparePrompts } from './compare-prompts';
import {
  byChange,
  type FreshTrial,
  isUnconfirmed,
  type PromptComparison,
  type ScoreChange,
  type TrialComparison,
} from './comparison';
import { type PromptPair, pairTrials, testedPairs } from './pair-trials';
import { canReject, FEWEST_TESTED, pairedTest } from './paired-test';
import { ALPHA, GROWTH_STEP, SCORE_STEP } from './thresholds';
import { usageChange } from './usage-change';
import { leaningOf, type Measurements, meanDelta, verdictOf } from './verdict';
import { evidenceOf, headlineOf } from './wording';

/** A move is established only if it also holds with every tool call counted as quick. */
function scoreChange(prompts: readonly PromptComparison[], tested: readonly PromptComparison[]): ScoreChange {
  if (prompts.length === 0) {
    return { score_delta: null, score_interval: null, score_p: null, score_established: false, timing_only: false };
  }
  const delta = meanDelta(prompts, 'score_delta');
  const { p, interval } = pairedTest(tested.map((pair) => pair.score_delta));
  const moved = Math.abs(delta) >= SCORE_STEP;
  const timing_only = moved && Math.sign(delta) * meanDelta(prompts, 'untimed_delta') < SCORE_STEP;
  return {
    score_delta: delta,
    score_interval: [Math.max(-100, interval[0]), Math.min(100, interval[1])],
    score_p: p,
    score_established:
      moved && !timing_only && p < ALPHA && pairedTest(tested.map((pair) => pair.untimed_delta)).p < ALPHA,
    timing_only,
  };
}

/**
 * The prompts that a reused baseline trial passed, and that the baseline fails in every fresh trial. Something outside
 * both versions has changed since, such as the machine's programs, so their drop says nothing of the candidate.
 */
function outdatedIn(pairs: PromptPair[], prompts: PromptComparison[]): Set<string> {
  const reused = new Set(
    pairs.flatMap(({ id, baseline }) => (baseline.some(({ replayed }) => replayed?.reused) ? id : [])),
  );
  const failsNow = ({ flip, fresh }: PromptComparison): boolean =>
    flip === 'newly_failing' && fresh !== null && fresh.baseline.trials > 0 && fresh.baseline.passed === 0;
  return new Set(prompts.filter((prompt) => reused.has(prompt.id) && failsNow(prompt)).map(({ id }) => id));
}

/**
 * What would settle an inconclusive comparison. The test counts prompts, so more trials of all of them cannot establish
 * a change in a few. `repeatable` says that flips can get fresh trials.
 */
function adviceOf(
  { prompts, timing_only, estimate_only, growth_pct }: Measurements,
  trials: number,
  repeatable: boolean,
): Pick<TrialComparison, 'advice' | 'suggested_trials'> {
  const more = `both versions again with more trials (${trials} of each prompt)`;
  const open = repeatable ? prompts.filter(isUnconfirmed).length : 0;
  const moved = prompts.filter(({ change }) => change !== 'unchanged' && change !== 'flaky').length;
  const tooFew = moved > 0 && !canReject(moved, prompts.length);
  const say = (advice: string): ReturnType<typeof adviceOf> => ({ advice, suggested_trials: trials });
  if (open > 0) {
    const confirm = `This could be chance. Confirm ${plural(open, 'changed prompt')} with fresh trials`;
    return tooFew ? { advice: `${confirm}.`, suggested_trials: null } : say(`${confirm}, or run ${more}.`);
  }
  if (timing_only) return say(`Tool durations alone prove no change. To look for a real one, run ${more}.`);
  if (estimate_only)
    return say(`Estimated usage alone proves no change. Have the provider report usage, and run ${more}.`);
  // With under three prompts, each trial is a pair.
  if (tooFew && prompts.length >= FEWEST_TESTED && Math.abs(growth_pct ?? 0) < GROWTH_STEP) {
    const few = `Only ${plural(moved, 'prompt')} moved, too few for the test. To establish a change, add prompts of that kind.`;
    return say(`${few} To see whether it is noise, run ${more}.`);
  }
  return say(`To tell a change from chance, add prompts or run ${more}.`);
}

function outdatedAdvice(count: number): string {
  return `The baseline now fails ${plural(count, 'prompt')} that it passed when it was stored. Run again with --fresh.`;
}

export interface CompareOptions {
  fresh?: readonly FreshTrial[];
  /** False if no trial of either run read or wrote a prompt cache. */
  cache_used?: boolean;
  /** False for runs that came as results only, whose flips can get no fresh trials. */
  repeatable?: boolean;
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
  const testedPrompts = tested === pairs ? prompts : comparePrompts(tested, []);
  const score = scoreChange(prompts, testedPrompts);
  const outdated = outdatedIn(pairs, prompts);
  if (outdated.size > 0) {
    const isCurrent = ({ id }: PromptComparison): boolean => !outdated.has(id);
    const rest = scoreChange(prompts.filter(isCurrent), testedPrompts.filter(isCurrent));
    score.score_established &&= rest.score_established && (rest.score_delta ?? 0) * (score.score_delta ?? 0) > 0;
  }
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
    ...(undecided && outdated.size > 0 && { advice: outdatedAdvice(outdated.size), suggested_trials: null }),
    efficiency: score.score_delta !== null && tokenGrowth > 0 ? score.score_delta / tokenGrowth : null,
    totals: bothSides((side) => ({
      score: mean(prompts.map((prompt) => prompt[side].score)),
      prompts_passed: prompts.filter((prompt) => mostlyPassed(prompt[side])).length,
      ...totals[side],
    })),
    prompts: prompts.toSorted(byChange),
    left_out,
  };
}
