import { isFailing } from '@/core/proposals/choose-evidence';
import type { EvidenceCapture } from '@/core/proposals/proposal';
import { idsOf, trialsOn } from '@/core/proposals/splits';
import type { TrialActivity } from '@/core/proposals/trial-activity';
import type { TrialResult } from '@/core/runs/trial-result';
import type { SkillVersion } from '@/core/skills/skill';
import type { ProposalRow } from '@/db/schema/proposals';
import { loadActivity } from '@/services/runs/load-activity';
import { loadTrials } from '@/services/runs/load-trials';
import { getSkillVersion } from '@/services/skills/get-version';
import { askProposer } from './steps/ask-proposer';
import { conclude } from './steps/conclude';
import { draftCandidate } from './steps/draft-candidate';
import { evaluate, finishBaseline } from './steps/evaluate';
import { isFromCaptures, reproduceFailure } from './steps/from-captures';
import { withoutOutage } from './steps/outage-check';
import { rejectedEdits } from './steps/rejected-edits';
import type { StepContext } from './steps/step-context';
import { scoreOnTest, validateCandidate } from './steps/test-candidate';

type Save = (changes: Partial<ProposalRow>) => Promise<void>;

type Draft = { candidate: SkillVersion; evidence: EvidenceCapture[] } | { refusal: string };

/** The run's own trials, unless the proposal stands on another version than the run did. */
async function baselineTrials(context: StepContext, base: SkillVersion): Promise<TrialResult[]> {
  const { run, benchmark } = context;
  if (run.skills.some(({ version_id }) => version_id === base.id)) {
    if (isFromCaptures(context)) return reproduceFailure(context);
    return run.status === 'complete' ? loadTrials(run.id) : finishBaseline(context);
  }
  await context.onStage('baseline');
  return evaluate(context, { version: base, reviewed: true, prompts: idsOf(benchmark.prompts) });
}

async function writeDraft(
  context: StepContext,
  row: ProposalRow,
  base: SkillVersion,
  activity: TrialActivity[],
  save: Save,
): Promise<Draft> {
  await context.onStage('writing');
  const brief = {
    step: row.id,
    skill: base,
    objective: row.objective,
    model: row.proposer_model,
    rejected: await rejectedEdits(row),
  };
  const { reply, evidence } = await askProposer(context, { ...brief, activity });
  const { candidate, refusal, ...written } = await draftCandidate(context, base, reply);
  await save({ ...written, evidence, candidate_version_id: candidate?.id });
  return refusal === null ? { candidate, evidence } : { refusal };
}

/** Without this, a fix that had nothing to go on would look like a poor proposer. */
function withAdvice(reason: string, { splits }: StepContext, trials: TrialResult[]): string {
  if (!trials.some(isFailing) || trialsOn(idsOf(splits.train), trials).some(isFailing)) return reason;
  return `${reason} Every failing prompt is held out, so the proposer saw no failure. Give one of them "split: train".`;
}

/** Has the edit written if there is none yet, checks it and tests it. Returns the columns that say how it went. */
export async function workProposal(context: StepContext, row: ProposalRow, save: Save): Promise<Partial<ProposalRow>> {
  const base = await getSkillVersion(context.actor, row.base_version_id);
  const baseline = { version: base, reviewed: true };
  const baseline_trials = await withoutOutage(context, baseline, await baselineTrials(context, base));
  const activity = await loadActivity(baseline_trials);
  context.policy.permit(activity.flatMap(({ kinds }) => kinds));

  const draft = row.candidate_version_id
    ? { candidate: await getSkillVersion(context.actor, row.candidate_version_id), evidence: row.evidence }
    : await writeDraft(context, row, base, activity, save);
  if ('refusal' in draft) return { status: 'discarded', reason: withAdvice(draft.refusal, context, baseline_trials) };

  const { candidate, evidence } = draft;
  const contest = {
    baseline,
    candidate: { version: candidate, reviewed: false },
    baseline_trials,
    preventive: row.origin === 'routing',
  };
  const seen = new Set(evidence.map(({ prompt_id }) => prompt_id));
  // A later test may be of another text, or on other prompts, than the proposer had in mind.
  const batch = row.parent_id === null ? seen : new Set<string>();
  // The prompts may have changed splits since the proposer read them.
  const isUnseen = !context.splits.test.some(({ id }) => seen.has(id));
  const standing = await scoreOnTest(context, contest, await validateCandidate(context, contest, batch));
  const conclusion = await conclude(context, { baseline: base, candidate }, standing, evidence);
  return {
    ...conclusion,
    reason: conclusion.reason && withAdvice(conclusion.reason, context, baseline_trials),
    held_out: conclusion.held_out && isUnseen && row.origin !== 'edited' && !contest.preventive,
    objective: standing.gain ?? row.objective,
  };
}
