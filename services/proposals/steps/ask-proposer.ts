import type { Benchmark } from '@/core/benchmarks/benchmark';
import { whyUnfinished } from '@/core/models/unfinished-reply';
import { checkEdits } from '@/core/proposals/check-candidate';
import { chooseEvidence, isFailing } from '@/core/proposals/choose-evidence';
import { type Refusal, readSuggestion, type Suggestion } from '@/core/proposals/edits';
import type { EvidenceCapture } from '@/core/proposals/proposal';
import { type ProposerInput, proposerRequest, type RejectedEdit } from '@/core/proposals/proposer-request';
import { heldOutPrompts, idsOf } from '@/core/proposals/splits';
import { type TrialActivity, trialsAbout, withoutRecoveries } from '@/core/proposals/trial-activity';
import { RunStop } from '@/core/runs/run-stop';
import { proposerSession } from '@/core/runs/trial-record';
import { maskSecrets } from '@/core/secrets/mask';
import type { SkillVersion } from '@/core/skills/skill';
import { withSkillText } from '@/core/skills/snapshot';
import { excerpt, storableJson, storableText } from '@/core/text';
import { capText } from '@/core/tools/cap-text';
import { loadCaptures } from '@/services/runs/load-trial-records';
import { meteredCall } from '@/services/runs/metered-call';
import { openModel } from '@/services/runs/open-model';
import { recordSkillVersion } from '@/services/skills/record-version';
import { lostBefore, rejectedBefore, rejectedEdits } from './rejected-edits';
import type { StepContext } from './step-context';

interface EditRequest extends Pick<ProposerInput, 'objective' | 'lessons'> {
  skill: SkillVersion;
  /** Shown ahead of those that earlier proposals have tried. */
  rejected?: RejectedEdit[];
  /** Names this request, so that work which is taken up again finds the answer that it has paid for. */
  step: string;
  /** Of the version to improve. Whatever is not of a training prompt is left out here. */
  activity: readonly TrialActivity[];
  /** By default, the benchmark's. */
  model?: string;
}

export function proposerOf(benchmark: Benchmark): string {
  return benchmark.proposer_model ?? benchmark.model;
}

/** Its calls are paid from the budget and stored like any other. The edits are neither checked nor applied. */
async function askProposer(
  context: StepContext,
  { step, activity, model = proposerOf(context.benchmark), ...request }: EditRequest,
): Promise<{ reply: Suggestion | Refusal; evidence: EvidenceCapture[] }> {
  const train = idsOf(context.splits.train);
  const allowed = activity.filter(({ trial }) => train.has(trial.prompt_id));
  const chosen = chooseEvidence(trialsAbout(request.skill.name, withoutRecoveries(allowed)), request.objective);
  const captures = await loadCaptures(chosen);
  const rejected = [...(request.rejected ?? []), ...(await rejectedEdits(request.skill))];
  const { call, shown } = proposerRequest({ ...request, rejected, captures, held_out: heldOutPrompts(context.splits) });

  const { actor, run, benchmark, budget: meter, signal } = context;
  const place = { team: run.team, project: run.project, session: proposerSession(run.id) };
  const ask = meteredCall(actor, openModel(model, benchmark), { purpose: 'edit', ...place, meter, signal });
  const { reply, failure } = await ask(call, step);
  if (failure) throw new RunStop('error', `The proposer gave no answer: ${failure.message}`);

  const evidence = chosen.slice(0, shown).map((trial) => ({
    capture_id: trial.capture_id,
    prompt_id: trial.prompt_id,
    prompt_text: excerpt(trial.prompt_text, 300),
    failure: isFailing(trial) ? trial.failure : null,
  }));
  const unfinished = whyUnfinished(reply);
  if (unfinished) return { reply: { refusal: `The proposer's reply ${unfinished}.` }, evidence };
  return { reply: readSuggestion(reply.parts), evidence };
}

const LONGEST_TEXT = 20_000;
const MOST_KEPT_EDITS = 20;

/** Its texts are masked, cut and fit to store. */
type Draft = Suggestion & { evidence: EvidenceCapture[] } & (
    | { candidate: SkillVersion; refusal: null }
    | { candidate: null; refusal: string }
  );

/** Has the proposer write an edit, checks it, and stores the version that it makes of the skill unless it is refused. */
export async function draftCandidate(context: StepContext, request: EditRequest): Promise<Draft> {
  await context.onStage('writing');
  const base = request.skill;
  const { reply, evidence } = await askProposer(context, request);
  const { rationale, edits } = 'refusal' in reply ? { rationale: '', edits: [] } : reply;
  const kept = (text: string): string => capText(maskSecrets(text), LONGEST_TEXT);
  const written = storableJson({
    evidence,
    rationale: kept(rationale),
    edits: edits.slice(0, MOST_KEPT_EDITS).map(({ find, replace }) => ({ find: kept(find), replace: kept(replace) })),
  });
  const checked = 'refusal' in reply ? reply : checkEdits(base.text, edits, context.benchmark.prompts);
  if ('refusal' in checked) return { ...written, candidate: null, refusal: storableText(kept(checked.refusal)) };
  const rejection = await rejectedBefore(context.actor, base, checked.text);
  if (rejection !== null) return { ...written, candidate: null, refusal: rejection };
  const options = { team: base.team, candidate: true };
  const candidate = await recordSkillVersion(context.actor, withSkillText(base, checked.text), options);
  const loss = await lostBefore(context.run.id, candidate.id);
  return loss === null ? { ...written, candidate, refusal: null } : { ...written, candidate: null, refusal: loss };
}
