import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isDatabaseDown } from '@/core/database-errors';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { isFailing } from '@/core/proposals/choose-evidence';
import { CANCELLED, type Stage } from '@/core/proposals/proposal';
import { idsOf, trialsOn } from '@/core/proposals/splits';
import { isInterruption, RunStop } from '@/core/runs/run-stop';
import type { TrialResult } from '@/core/runs/trial-result';
import type { SkillVersion } from '@/core/skills/skill';
import { storableJson } from '@/core/text';
import { type ProposalRow, proposals } from '@/db/schema/proposals';
import { loadActivity } from '@/services/runs/load-trial-records';
import { loadTrials } from '@/services/runs/load-trials';
import { openMeter, storeSpendIn } from '@/services/runs/metered-call';
import { getSkillVersion } from '@/services/skills/get-version';
import { takeTask } from '@/services/tasks/take-task';
import { requireProposalRow, retireReplaced } from './proposal-rows';
import { draftCandidate } from './steps/ask-proposer';
import { conclude } from './steps/conclude';
import { evaluate, finishBaseline } from './steps/evaluate';
import { withoutOutage } from './steps/outage-check';
import { isFromCaptures, openStepContext, runNames, type StepContext } from './steps/step-context';
import { scoreOnTest, validateCandidate } from './steps/test-candidate';

type Save = (changes: Partial<ProposalRow>) => Promise<void>;

/** Runs a benchmark that was built from captures for the first time, to see that the failure happens again. */
async function reproduceFailure(context: StepContext): Promise<TrialResult[]> {
  const trials = await finishBaseline(context);
  if (trials.some(isFailing)) return trials;
  throw new RunStop('error', 'The failure did not happen again with the current skill, so there is nothing to fix.');
}

/** The run's own trials, unless the proposal edits another version than the run used. */
async function baselineTrials(context: StepContext, base: SkillVersion): Promise<TrialResult[]> {
  const { run, benchmark } = context;
  if (run.skills.some(({ version_id }) => version_id === base.id)) {
    if (isFromCaptures(context)) return reproduceFailure(context);
    return run.status === 'complete' ? loadTrials(run.id) : finishBaseline(context);
  }
  await context.onStage('baseline');
  return evaluate(context, { version: base, reviewed: true, prompts: idsOf(benchmark.prompts) });
}

/** Without this, a fix that had nothing to go on would look like a poor proposer. */
function withAdvice(reason: string, { splits }: StepContext, trials: TrialResult[]): string {
  if (!trials.some(isFailing) || trialsOn(idsOf(splits.train), trials).some(isFailing)) return reason;
  return `${reason} Every failing prompt is held out, so the proposer saw no failure. Give one of them "split: train".`;
}

/** Has the edit written if there is none yet, checks it and tests it. Returns the columns that say how it went. */
async function workProposal(context: StepContext, row: ProposalRow, save: Save): Promise<Partial<ProposalRow>> {
  const base = await getSkillVersion(context.actor, row.base_version_id);
  const baseline = { version: base, reviewed: true };
  const baseline_trials = await withoutOutage(context, baseline, await baselineTrials(context, base));
  const activity = await loadActivity(baseline_trials);
  context.policy.permit(activity.flatMap(({ kinds }) => kinds));

  let { evidence } = row;
  let candidate = row.candidate_version_id && (await getSkillVersion(context.actor, row.candidate_version_id));
  if (!candidate) {
    const request = { step: row.id, skill: base, objective: row.objective, model: row.proposer_model, activity };
    const { candidate: drafted, refusal, ...written } = await draftCandidate(context, request);
    await save({ ...written, candidate_version_id: drafted?.id });
    if (refusal !== null) return { status: 'discarded', reason: withAdvice(refusal, context, baseline_trials) };
    [candidate, evidence] = [drafted, written.evidence];
  }

  const contenders = {
    baseline,
    candidate: { version: candidate, reviewed: false },
    baseline_trials,
    preventive: row.origin === 'routing',
  };
  const seen = new Set(evidence.map(({ prompt_id }) => prompt_id));
  // One made from an earlier proposal is not screened: its text or prompts may differ from what the proposer saw.
  const screening = row.parent_id === null ? seen : new Set<string>();
  // The prompts may have changed splits since the proposer read them.
  const isUnseen = !context.splits.test.some(({ id }) => seen.has(id));
  const progress = await scoreOnTest(context, contenders, await validateCandidate(context, contenders, screening));
  const conclusion = await conclude(context, { baseline: base, candidate }, progress, evidence);
  return {
    ...conclusion,
    reason: conclusion.reason && withAdvice(conclusion.reason, context, baseline_trials),
    held_out: conclusion.held_out && isUnseen && row.origin !== 'edited' && !contenders.preventive,
    objective: progress.gain ?? row.objective,
  };
}

export interface PrepareOptions {
  /** Cancels the proposal. Aborted with a `RunStop` whose reason is `interrupted`, it leaves it for another process. */
  signal?: AbortSignal;
  onStage?(stage: Stage): void;
}

/**
 * Writes and tests a proposal in this process. One that is not waiting for that is left alone, so this is safe to call
 * twice. Whatever keeps it from being tested, such as a missing key or the spending cap, is stored as its `reason`.
 */
export async function prepareProposal(actor: Actor, id: string, options: PrepareOptions = {}): Promise<void> {
  await requireProposalRow(actor, id, 'change');
  const unfinished = eq(proposals.status, 'preparing');
  const task = await takeTask(proposals, eq(proposals.id, id), { unfinished, signal: options.signal });
  if (!task) return;
  const { row, signal } = task;
  const save = (changes: Partial<ProposalRow>): Promise<void> => task.save(storableJson(changes));

  try {
    const context = await openStepContext(actor, row.run_id, {
      budget: await openMeter({ max_cost_usd: row.max_cost_usd, spent: row, onSpend: storeSpendIn(proposals, id) }),
      signal,
      nameRun: runNames('proposal', id),
      onRun: (stage_run_id: string) => save({ stage_run_id }),
      onStage(stage: Stage): Promise<void> {
        options.onStage?.(stage);
        return save({ stage, stage_run_id: null });
      },
    });
    await save({ ...(await workProposal(context, row, save)), stage: null });
    if (row.parent_id) await retireReplaced({ ...actor, name: row.created_by }, id);
  } catch (error) {
    if (row.for_workers && isDatabaseDown(error)) throw error;
    const canGoOn = isInterruption(signal.reason) || (row.for_workers && isInterruption(error));
    const reason = signal.aborted ? CANCELLED : messageOf(error);
    await save(canGoOn ? { stage: 'queued' } : { status: 'failed', stage: null, reason }).catch((fault: unknown) => {
      if (!isInterruption(fault)) throw fault;
    });
    if (!(signal.aborted || error instanceof RunStop || isSkillgaugeError(error))) throw error;
  } finally {
    await task.release({ stage_run_id: null });
  }
}
