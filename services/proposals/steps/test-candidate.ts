import type { ConfirmMode } from '@/core/comparisons/comparison';
import { assertionGain, couldShowGain, gainOf, harmOf, noGainReason } from '@/core/proposals/accept';
import type { Step } from '@/core/proposals/effect';
import type { Objective, Stage } from '@/core/proposals/proposal';
import { idsOf } from '@/core/proposals/splits';
import { type Contest, measure } from './measure';
import type { StepContext } from './step-context';

/** How a candidate has fared so far. */
export interface Standing {
  steps: Step[];
  /** Why it is out; null while it is in. */
  discard: string | null;
  /** What it won at on the training prompts. */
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

async function takeStep(context: StepContext, contest: Contest, standing: Standing, plan: StepPlan): Promise<Standing> {
  if (standing.discard !== null || plan.prompts.size === 0) return standing;
  const { stage, held_out } = plan;
  await context.onStage(stage);
  const step = { ...(await measure(context, contest, plan.prompts, plan.confirm)), stage, held_out };
  const gain = gainOf(step);
  // A gain that held-out prompts have shown once need not show again, so the test split reports and does not select.
  const mustGain = !held_out || (!standing.gained_held_out && couldShowGain(step, standing.gain ?? 'score'));
  const fallsShort = gain === null && ((mustGain && !contest.preventive) || assertionGain(step) < 0);
  return {
    steps: [...standing.steps, step],
    discard: harmOf(step) ?? (fallsShort ? noGainReason(step, plan.where) : null),
    gain: held_out ? standing.gain : gain,
    gained_held_out: standing.gained_held_out || (held_out && gain !== null),
  };
}

/** A small batch of training prompts, then the validation split, then all training prompts. It never touches the test split. */
export async function validateCandidate(
  context: StepContext,
  contest: Contest,
  batch: ReadonlySet<string>,
): Promise<Standing> {
  const { train, validation, test } = context.splits;
  const plans: StepPlan[] = [
    { stage: 'screening', prompts: batch, held_out: false, confirm: 'none', where: 'the screening batch' },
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
  let standing: Standing = { steps: [], discard: null, gain: null, gained_held_out: false };
  for (const plan of plans) standing = await takeStep(context, contest, standing, plan);
  return standing;
}

/** The figure to report. Call it once, for the winner: a split that candidates are picked on flatters them. */
export function scoreOnTest(context: StepContext, contest: Contest, standing: Standing): Promise<Standing> {
  const prompts = idsOf(context.splits.test);
  return takeStep(context, contest, standing, {
    stage: 'testing',
    prompts,
    held_out: true,
    confirm: 'both',
    where: 'the test prompts',
  });
}
