import { compareTrials } from '@/core/comparisons/compare-trials';
import type { ConfirmMode } from '@/core/comparisons/comparison';
import { confirmFlips } from '@/core/comparisons/confirm-flips';
import { assertionGain, couldShowGain, gainOf, harmOf, type Measurement, noGainReason } from '@/core/proposals/accept';
import type { Step } from '@/core/proposals/effect';
import type { Objective, Stage } from '@/core/proposals/proposal';
import { idsOf, trialsOn } from '@/core/proposals/splits';
import { skippedWork } from '@/core/proposals/trial-activity';
import type { Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import { loadActivity } from '@/services/runs/load-trial-records';
import type { Evaluation } from './evaluate';
import { evaluatorFor } from './outage-check';
import type { StepContext } from './step-context';

export interface Contenders extends Sides<Pick<Evaluation, 'version' | 'reviewed'>> {
  /** They cover every prompt that is to be measured. */
  baseline_trials: readonly TrialResult[];
  /** The candidate is for a risk that the prompts need not show, so it is enough that it does no harm. */
  preventive?: boolean;
}

/** Runs the candidate on some prompts and compares it with the baseline, with fresh trials of the flips in `confirm`. */
export async function measure(
  context: StepContext,
  contenders: Contenders,
  prompts: ReadonlySet<string>,
  confirm: ConfirmMode,
): Promise<Measurement> {
  const evaluate = evaluatorFor(context, contenders.baseline, contenders.baseline_trials);
  const trials = {
    baseline: trialsOn(prompts, contenders.baseline_trials),
    candidate: await evaluate({ ...contenders.candidate, prompts, replay: contenders.baseline_trials }),
  };
  const first = compareTrials(trials);
  // Gains that the paired test has established are not worth paying for again.
  const mode = confirm === 'both' && first.score_established ? 'regressions' : confirm;
  const { trials: fresh } = await confirmFlips(first.prompts, mode, [], async (side, ids) => {
    const results = await evaluate({ ...contenders[side], prompts: ids, trials: 1 });
    return {
      trials: results.map(({ prompt_id, capture_id, passed }) => ({ side, prompt_id, capture_id, passed })),
      stop: null,
    };
  });
  const skipped_work = skippedWork(await loadActivity(trials.baseline), await loadActivity(trials.candidate));
  return { trials, comparison: compareTrials(trials, { fresh }), skipped_work };
}

/** How a candidate has fared so far. */
export interface TestProgress {
  steps: Step[];
  /** The reason for discarding it; null while there is none. */
  discard: string | null;
  /** The objective at which it beat the baseline on the training prompts. */
  gain: Objective | null;
  gained_held_out: boolean;
}

interface StepPlan {
  stage: Stage;
  prompts: ReadonlySet<string>;
  held_out: boolean;
  confirm: ConfirmMode;
  /** How a reason for discarding names these prompts. */
  where: string;
}

async function takeStep(
  context: StepContext,
  contenders: Contenders,
  progress: TestProgress,
  plan: StepPlan,
): Promise<TestProgress> {
  if (progress.discard !== null || plan.prompts.size === 0) return progress;
  const { stage, held_out } = plan;
  await context.onStage(stage);
  const step = { ...(await measure(context, contenders, plan.prompts, plan.confirm)), stage, held_out };
  const gain = gainOf(step);
  // A gain that held-out prompts have shown once need not show again, so the test split reports and does not select.
  const mustGain = !held_out || (!progress.gained_held_out && couldShowGain(step, progress.gain ?? 'score'));
  const fallsShort = gain === null && ((mustGain && !contenders.preventive) || assertionGain(step) < 0);
  return {
    steps: [...progress.steps, step],
    discard: harmOf(step) ?? (fallsShort ? noGainReason(step, plan.where) : null),
    gain: held_out ? progress.gain : gain,
    gained_held_out: progress.gained_held_out || (held_out && gain !== null),
  };
}

/** A small batch of training prompts, then the validation split, then all training prompts. It never touches the test split. */
export async function validateCandidate(
  context: StepContext,
  contenders: Contenders,
  screening: ReadonlySet<string>,
): Promise<TestProgress> {
  const { train, validation, test } = context.splits;
  const plans: StepPlan[] = [
    { stage: 'screening', prompts: screening, held_out: false, confirm: 'none', where: 'the screening batch' },
    {
      stage: 'validating',
      prompts: idsOf(validation),
      held_out: true,
      confirm: 'regressions',
      where: 'the validation prompts',
    },
    {
      stage: 'validating',
      prompts: idsOf(train),
      held_out: false,
      confirm: test.length > 0 ? 'regressions' : 'both',
      where: test.length > 0 ? 'the training prompts' : 'the benchmark',
    },
  ];
  let progress: TestProgress = { steps: [], discard: null, gain: null, gained_held_out: false };
  for (const plan of plans) progress = await takeStep(context, contenders, progress, plan);
  return progress;
}

/** The figure to report. Call it once, for the winner: scores on a split that was used to pick a candidate are biased upwards. */
export function scoreOnTest(
  context: StepContext,
  contenders: Contenders,
  progress: TestProgress,
): Promise<TestProgress> {
  const prompts = idsOf(context.splits.test);
  return takeStep(context, contenders, progress, {
    stage: 'testing',
    prompts,
    held_out: true,
    confirm: 'both',
    where: 'the test prompts',
  });
}
