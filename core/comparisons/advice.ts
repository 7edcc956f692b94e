import { plural } from '@/core/format/number';
import { isUnconfirmed, type TrialComparison } from './comparison';
import { canReject, FEWEST_TESTED } from './paired-test';
import { GROWTH_STEP } from './thresholds';
import type { Measurements } from './verdict';

/**
 * What would settle an inconclusive comparison. The test counts prompts, so more trials of all of them cannot establish
 * a change in a few. `repeatable` says that flips can get fresh trials.
 */
export function adviceOf(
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
    const confirm = `This could be chance. Confirm ${plural(open, 'flipped prompt')} with fresh trials`;
    return tooFew ? { advice: `${confirm}.`, suggested_trials: null } : say(`${confirm}, or run ${more}.`);
  }
  if (timing_only) return say(`Tool durations establish nothing. To look for a change behind them, run ${more}.`);
  if (estimate_only)
    return say(`Estimated usage establishes nothing. Have the provider report usage, and run ${more}.`);
  // With under three prompts, each trial is a pair.
  if (tooFew && prompts.length >= FEWEST_TESTED && Math.abs(growth_pct ?? 0) < GROWTH_STEP) {
    const few = `Only ${plural(moved, 'prompt')} moved, too few for the test. To establish a change, add prompts of that kind.`;
    return say(`${few} To see whether it is noise, run ${more}.`);
  }
  return say(`To tell a change from chance, add prompts or run ${more}.`);
}
