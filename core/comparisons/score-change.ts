import type { PromptComparison, ScoreChange } from './comparison';
import { pairedTest } from './paired-test';
import { ALPHA, SCORE_STEP } from './thresholds';
import { meanDelta } from './verdict';

/** A move is established only if it also holds with every tool call counted as quick. */
export function scoreChange(prompts: readonly PromptComparison[], tested: readonly PromptComparison[]): ScoreChange {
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
