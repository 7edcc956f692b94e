import { comparePrompts } from '@/core/comparisons/compare-prompts';
import { compareTrials } from '@/core/comparisons/compare-trials';
import type { TrialComparison } from '@/core/comparisons/comparison';
import { confirmFlips } from '@/core/comparisons/confirm-flips';
import { pairTrials } from '@/core/comparisons/pair-trials';
import { bothSides, type Side } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import { type Random, seededRandom } from '@/demo/random';
import { trialResult } from './trial-results';

export interface Scenario {
  prompts: number;
  flaky: number;
  /** How often a flaky prompt passes. With `mixed`, each has a rate of its own from 0.1 to 0.9. */
  pass_rate: number | 'mixed';
  /** A failing trial scores 0, 1/4, 1/2 or 3/4, and not always 0. */
  partial?: boolean;
  /** How often the last prompt, which always passes on the baseline, passes on the candidate. 1 is no change. */
  last_prompt: number;
  /**
   * With replay: the chance that the change reaches a trial of any other prompt. A trial that it does not reach ends as
   * the baseline's did. Left out, every trial is live.
   */
  reached?: number;
}

export interface Figures {
  /** Shares of the comparisons. */
  regressed: number;
  last_prompt_broken: number;
  /** Mean trials of one comparison, over those of five trials of everything: both runs on each side of the ratio. */
  calls: number;
  /** The same where a baseline is stored already, so that neither side of the ratio counts its run. */
  calls_with_stored_baseline: number;
}

/** One trial of every prompt on each version, then fresh trials of those that newly fail, as `run --against` does. */
async function compareOnce(
  scenario: Scenario,
  random: Random,
): Promise<{ result: TrialComparison; fresh: number; replayed: number }> {
  const flakyRate = (): number => (scenario.pass_rate === 'mixed' ? 0.1 + 0.8 * random.fraction() : scenario.pass_rate);
  const baseline = Array.from({ length: scenario.prompts }, (_, index) => (index < scenario.flaky ? flakyRate() : 1));
  const rates = { baseline, candidate: baseline.with(-1, scenario.last_prompt) };
  const draw = (side: Side, id: string): TrialResult => {
    const failingScore = scenario.partial ? random.between(0, 3) / 4 : 0;
    const score = random.fraction() < (rates[side][Number(id)] ?? 0) ? 1 : failingScore;
    return trialResult(id, score);
  };

  const trials = bothSides((side) => baseline.map((_, index) => draw(side, String(index))));
  const { reached, last_prompt } = scenario;
  const isReplayed = (index: number): boolean =>
    reached !== undefined && (last_prompt === 1 || index < baseline.length - 1) && random.fraction() >= reached;
  trials.candidate = trials.candidate.map((trial, index) => (isReplayed(index) && trials.baseline[index]) || trial);
  const replayed = trials.candidate.filter((trial, index) => trial === trials.baseline[index]).length;
  const prompts = comparePrompts(pairTrials(trials).pairs, []);
  const { trials: fresh } = await confirmFlips(prompts, 'regressions', [], async (side, ids) => ({
    trials: ids.map((id) => ({ side, ...draw(side, id) })),
    stop: null,
  }));
  return { result: compareTrials(trials, { fresh }), fresh: fresh.length, replayed };
}

/** Puts made-up trials through the real comparison and confirmation. Every trial counts as the same number of calls. */
export async function simulate(scenario: Scenario, comparisons: number, seed: number): Promise<Figures> {
  const random = seededRandom(seed);
  const { prompts } = scenario;
  const counts = { regressed: 0, broken: 0, paid: 0 };
  for (let done = 0; done < comparisons; done++) {
    const { result, fresh, replayed } = await compareOnce(scenario, random);
    if (result.verdict === 'regressed') counts.regressed++;
    if (result.prompts.some(({ id, change }) => id === String(prompts - 1) && change === 'broken')) counts.broken++;
    counts.paid += prompts - replayed + fresh;
  }
  // Every live trial but those of the baseline's own run.
  const paid = counts.paid / comparisons;
  return {
    regressed: counts.regressed / comparisons,
    last_prompt_broken: counts.broken / comparisons,
    calls: (prompts + paid) / (10 * prompts),
    calls_with_stored_baseline: paid / (5 * prompts),
  };
}
