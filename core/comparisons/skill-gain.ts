import { known, mean } from '@/core/arithmetic';
import { bothSides, type Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import { type PromptPair, pairTrials, testedPairs } from './pair-trials';
import { pairedTest } from './paired-test';

/** The mean of a figure over prompts, without the skill (`baseline`) and with it. */
export interface Gain extends Sides<number> {
  delta: number;
  /** 95%; null where the prompts are too few to bound it. */
  interval: [number, number] | null;
}

export interface SkillGain {
  prompts: number;
  /** Scores from 0 to 100. */
  points: Gain;
  /** For one trial. Null where the provider reported none. */
  tokens: Gain | null;
}

type Figure = (trial: TrialResult) => number | null;

function meansOf(pairs: PromptPair[], figure: Figure): Sides<number>[] {
  return pairs.flatMap((pair) => {
    const { baseline, candidate } = bothSides((side) => mean(known(pair[side].map(figure))));
    return baseline === null || candidate === null ? [] : { baseline, candidate };
  });
}

function gainIn(pairs: PromptPair[], figure: Figure, most: number = Infinity): Gain | null {
  const means = meansOf(pairs, figure);
  if (means.length === 0) return null;
  const sides = bothSides((side) => mean(means.map((pair) => pair[side])) ?? 0);
  const { interval } = pairedTest(meansOf(testedPairs(pairs), figure).map((pair) => pair.candidate - pair.baseline));
  const bounded: Gain['interval'] = [Math.max(-most, interval[0]), Math.min(most, interval[1])];
  return {
    ...sides,
    delta: sides.candidate - sides.baseline,
    interval: interval.every(Number.isFinite) ? bounded : null,
  };
}

/** What a skill adds, from a run without it and one with it, by the test that verdicts use. Null if they share no prompt. */
export function skillGain(trials: Sides<readonly TrialResult[]>): SkillGain | null {
  const { pairs } = pairTrials(trials);
  const points = gainIn(pairs, ({ score }) => 100 * score, 100);
  return points && { prompts: pairs.length, points, tokens: gainIn(pairs, ({ total_tokens }) => total_tokens) };
}
