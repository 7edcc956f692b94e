import { idsOf } from '@/core/proposals/splits';
import type { TrialActivity } from '@/core/proposals/trial-activity';
import type { TrialResult } from '@/core/runs/trial-result';
import type { SkillVersion } from '@/core/skills/skill';
import { loadActivity } from '@/services/runs/load-trial-records';
import { loadTrials } from '@/services/runs/load-trials';
import { evaluate, finishBaseline } from './evaluate';
import { withoutOutage } from './outage-check';
import type { StepContext } from './step-context';
import type { Contenders } from './test-candidate';

/** The run's own trials, unless the proposal edits another version than the run used. */
async function trialsOf(context: StepContext, base: SkillVersion): Promise<TrialResult[]> {
  const { run, benchmark } = context;
  if (run.skills.some(({ version_id }) => version_id === base.id))
    return run.status === 'complete' ? loadTrials(run.id) : finishBaseline(context);
  await context.onStage('baseline');
  return evaluate(context, { version: base, reviewed: true, prompts: idsOf(benchmark.prompts) });
}

/** How the version that is to be edited does on the context's benchmark. A candidate may then make the calls that it made. */
export async function measureBase(
  context: StepContext,
  base: SkillVersion,
): Promise<Pick<Contenders, 'baseline' | 'baseline_trials'> & { activity: TrialActivity[] }> {
  const baseline = { version: base, reviewed: true };
  const baseline_trials = await withoutOutage(context, baseline, await trialsOf(context, base));
  const activity = await loadActivity(baseline_trials);
  context.policy.permit(activity.flatMap(({ kinds }) => kinds));
  return { baseline, baseline_trials, activity };
}
