import type { Benchmark } from '@/core/benchmarks/benchmark';
import { whyUnfinished } from '@/core/models/unfinished-reply';
import { chooseEvidence, isFailing } from '@/core/proposals/choose-evidence';
import { type Refusal, readSuggestion, type Suggestion } from '@/core/proposals/edits';
import type { EvidenceCapture } from '@/core/proposals/proposal';
import { type ProposerInput, proposerRequest } from '@/core/proposals/proposer-request';
import { heldOutPrompts, idsOf } from '@/core/proposals/splits';
import { type TrialActivity, trialsAbout, withoutRecoveries } from '@/core/proposals/trial-activity';
import { RunStop } from '@/core/runs/run-stop';
import { proposerSession } from '@/core/runs/trial-record';
import { excerpt } from '@/core/text';
import { loadCaptures } from '@/services/runs/load-trial-records';
import { meteredCall } from '@/services/runs/metered-call';
import { openModel } from '@/services/runs/open-model';
import type { StepContext } from './step-context';

export interface Brief extends Pick<ProposerInput, 'skill' | 'objective' | 'rejected' | 'lessons'> {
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
export async function askProposer(
  context: StepContext,
  { step, activity, model = proposerOf(context.benchmark), ...brief }: Brief,
): Promise<{ reply: Suggestion | Refusal; evidence: EvidenceCapture[] }> {
  const train = idsOf(context.splits.train);
  const allowed = activity.filter(({ trial }) => train.has(trial.prompt_id));
  const chosen = chooseEvidence(trialsAbout(brief.skill.name, withoutRecoveries(allowed)), brief.objective);
  const captures = await loadCaptures(chosen);
  const { call, shown } = proposerRequest({ ...brief, captures, held_out: heldOutPrompts(context.splits) });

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
