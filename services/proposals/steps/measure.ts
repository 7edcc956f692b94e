import { compareTrials } from '@/core/comparisons/compare-trials';
import type { ConfirmMode } from '@/core/comparisons/comparison';
import { confirmFlips } from '@/core/comparisons/confirm-flips';
import type { Measurement } from '@/core/proposals/accept';
import { trialsOn } from '@/core/proposals/splits';
import { skippedWork } from '@/core/proposals/trial-activity';
import type { Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import { loadActivity } from '@/services/runs/load-activity';
import type { Evaluation } from './evaluate';
import { evaluatorFor } from './outage-check';
import type { StepContext } from './step-context';

export interface Contest extends Sides<Pick<Evaluation, 'version' | 'reviewed'>> {
  /** They cover every prompt that is to be measured. */
  baseline_trials: readonly TrialResult[];
  /** The candidate is for a risk that the prompts need not show, so it is enough that it does no harm. */
  preventive?: boolean;
}

/** Runs the candidate on some prompts and compares it with the baseline, with fresh trials of the flips in `confirm`. */
export async function measure(
  context: StepContext,
  contest: Contest,
  prompts: ReadonlySet<string>,
  confirm: ConfirmMode,
): Promise<Measurement> {
  const evaluate = evaluatorFor(context, contest.baseline, contest.baseline_trials);
  const trials = {
    baseline: trialsOn(prompts, contest.baseline_trials),
    candidate: await evaluate({ ...contest.candidate, prompts }),
  };
  const first = compareTrials(trials);
  // Gains that the paired test has established are not worth paying for again.
  const mode = confirm === 'both' && first.score_established ? 'regressions' : confirm;
  const { trials: fresh } = await confirmFlips(first.prompts, mode, [], async (side, ids) => {
    const results = await evaluate({ ...contest[side], prompts: ids, trials: 1 });
    return {
      trials: results.map(({ prompt_id, capture_id, passed }) => ({ side, prompt_id, capture_id, passed })),
      stop: null,
    };
  });
  const skipped_work = skippedWork(await loadActivity(trials.baseline), await loadActivity(trials.candidate));
  return { trials, comparison: compareTrials(trials, { fresh }), skipped_work };
}
