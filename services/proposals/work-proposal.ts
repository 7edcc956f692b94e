import type { TrialResult } from '@/core/benchmark/trial-result';
import { isFailing } from '@/core/improvement/choose-evidence';
import type { EvidenceCapture } from '@/core/improvement/proposal';
import { idsOf, trialsOn } from '@/core/improvement/splits';
import type { Conduct } from '@/core/improvement/trial-conduct';
import type { SkillVersion } from '@/core/skills/skill';
import type { ProposalRow } from '@/db/schema/proposals';
import { loadTrials } from '@/services/runs/load-trials';
import { getSkillVersion } from '@/services/skills/get-version';
import { updateProposal } from './proposal-rows';
import { askProposer } from './steps/ask-proposer';
import { conclude } from './steps/conclude';
import { draftCandidate } from './steps/draft-candidate';
import { evaluate, finishBaseline } from './steps/evaluate';
import { isFromCaptures, reproduceFailure } from './steps/from-captures';
import { loadConduct } from './steps/load-conduct';
import { withoutOutage } from './steps/outage-check';
import { rejectedEdits } from './steps/rejected-edits';
import { scoreOnTest, validateCandidate } from './steps/test-candidate';
import type { Workbench } from './steps/workbench';

type Draft = { candidate: SkillVersion; evidence: EvidenceCapture[] } | { refusal: string };

/** The run's own trials, unless the proposal stands on another version than the run did. */
async function baselineTrials(bench: Workbench, base: SkillVersion): Promise<TrialResult[]> {
  const { run, benchmark } = bench;
  if (run.skills.some(({ version_id }) => version_id === base.id)) {
    if (isFromCaptures(bench)) return reproduceFailure(bench);
    return run.status === 'complete' ? loadTrials(run.id) : finishBaseline(bench);
  }
  await bench.onStage('baseline');
  return evaluate(bench, { version: base, reviewed: true, prompts: idsOf(benchmark.prompts) });
}

/** What it writes is saved at once, so that another attempt after a crash does not pay the proposer again. */
async function writeDraft(bench: Workbench, row: ProposalRow, base: SkillVersion, conduct: Conduct[]): Promise<Draft> {
  await bench.onStage('writing');
  const brief = {
    skill: base,
    objective: row.objective,
    model: row.proposer_model,
    rejected: await rejectedEdits(row),
  };
  const { reply, evidence } = await askProposer(bench, { ...brief, conduct });
  const { candidate, refusal, ...written } = await draftCandidate(bench, base, reply);
  await updateProposal(row.id, ['preparing'], { ...written, evidence, candidate_version_id: candidate?.id });
  return refusal === null ? { candidate, evidence } : { refusal };
}

/** Without this, a fix that had nothing to go on would look like a poor proposer. */
function withAdvice(reason: string, { splits }: Workbench, trials: TrialResult[]): string {
  if (!trials.some(isFailing) || trialsOn(idsOf(splits.train), trials).some(isFailing)) return reason;
  return `${reason} Every failing prompt is held out, so the proposer saw no failure. Give one of them "split: train".`;
}

/** Has the edit written if there is none yet, checks it and tests it. Returns the columns that say how it went. */
export async function workProposal(bench: Workbench, row: ProposalRow): Promise<Partial<ProposalRow>> {
  const base = await getSkillVersion(bench.actor, row.base_version_id);
  const baseline = { version: base, reviewed: true };
  const baseline_trials = await withoutOutage(bench, baseline, await baselineTrials(bench, base));
  const conduct = await loadConduct(baseline_trials);
  bench.policy.permit(conduct.flatMap(({ kinds }) => kinds));

  const draft = row.candidate_version_id
    ? { candidate: await getSkillVersion(bench.actor, row.candidate_version_id), evidence: row.evidence }
    : await writeDraft(bench, row, base, conduct);
  if ('refusal' in draft) return { status: 'discarded', reason: withAdvice(draft.refusal, bench, baseline_trials) };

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
  const isUnseen = !bench.splits.test.some(({ id }) => seen.has(id));
  const standing = await scoreOnTest(bench, contest, await validateCandidate(bench, contest, batch));
  const conclusion = await conclude(bench, { baseline: base, candidate }, standing, evidence);
  return {
    ...conclusion,
    reason: conclusion.reason && withAdvice(conclusion.reason, bench, baseline_trials),
    held_out: conclusion.held_out && isUnseen && row.origin !== 'edited' && !contest.preventive,
    objective: standing.gain ?? row.objective,
  };
}
