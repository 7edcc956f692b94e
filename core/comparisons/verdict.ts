import { mean } from '@/core/arithmetic';
import { isUnconfirmed, type PromptComparison, type ScoreChange, type UsageChange, type Verdict } from './comparison';
import { FAIR_GAIN, GROWTH_STEP, SCORE_STEP, tidy } from './thresholds';

export interface Measurements extends ScoreChange, UsageChange {
  prompts: PromptComparison[];
}

interface Evidence {
  points: number;
  growth: number;
  flipped: boolean;
  established: { drop: boolean; gain: boolean; growth: boolean };
}

function firstThatFits({ points, growth, flipped, established }: Evidence): Verdict {
  if (established.drop) return 'regressed';
  if (established.growth && growth > GROWTH_STEP && tidy(points / growth) < FAIR_GAIN) return 'cost_regression';
  if (established.gain) return growth > GROWTH_STEP ? 'acceptable' : 'improved';
  if (established.growth && growth < -GROWTH_STEP && points >= 0) return 'improved';
  return !flipped && Math.abs(points) < SCORE_STEP && Math.abs(growth) < GROWTH_STEP ? 'unchanged' : 'inconclusive';
}

export function meanDelta(prompts: readonly PromptComparison[], key: 'score_delta' | 'untimed_delta'): number {
  return tidy(mean(prompts.map((prompt) => prompt[key])) ?? 0);
}

/** The score's move without tool durations, and without the prompts that proved flaky. */
export function steadyPoints(prompts: PromptComparison[]): number {
  return meanDelta(
    prompts.map((prompt) => (prompt.change === 'flaky' ? { ...prompt, untimed_delta: 0 } : prompt)),
    'untimed_delta',
  );
}

export function verdictOf(measurements: Measurements): Verdict {
  const { prompts, score_delta: points, score_established, growth_pct, growth_established } = measurements;
  if (points === null) return 'inconclusive';
  const has = (change: PromptComparison['change']): boolean => prompts.some((prompt) => prompt.change === change);
  return firstThatFits({
    points,
    growth: growth_pct ?? 0,
    flipped: prompts.some(({ flip }) => flip !== null),
    established: {
      drop: (score_established && points < 0) || has('broken'),
      // One fixed prompt is no gain while the others lose more than it won.
      gain: (score_established && points > 0) || (has('fixed') && steadyPoints(prompts) >= 0),
      growth: growth_established,
    },
  });
}

/**
 * The verdict if every change that was measured, and is not known to be noise, were established. Null where the score
 * itself moved the other way, or no verdict would fit.
 */
export function leaningOf({ prompts, score_delta, growth_pct, estimate_only }: Measurements): Verdict | null {
  const points = steadyPoints(prompts);
  const open = prompts.filter(isUnconfirmed);
  const netFlips = open.length - 2 * open.filter(({ flip }) => flip === 'newly_failing').length;
  const direction = Math.abs(points) >= SCORE_STEP ? points : netFlips;
  const leaning = firstThatFits({
    points: direction === 0 ? 0 : points,
    growth: estimate_only ? 0 : (growth_pct ?? 0),
    flipped: false,
    established: { drop: direction < 0, gain: direction > 0, growth: true },
  });
  const moved = Math.abs(score_delta ?? 0) >= SCORE_STEP ? Math.sign(score_delta ?? 0) : 0;
  const isGain = leaning === 'improved' || leaning === 'acceptable';
  const disagrees = (isGain && moved < 0) || (leaning === 'regressed' && moved > 0);
  return disagrees || leaning === 'inconclusive' ? null : leaning;
}
