import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isMomentBenchmark, type MomentBenchmark } from '@/core/benchmarks/from-captures/moment-benchmark';
import { isDatabaseDown } from '@/core/database-errors';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { isFailing } from '@/core/proposals/choose-evidence';
import { CANCELLED, type EvidenceCapture, type Stage } from '@/core/proposals/proposal';
import { idsOf, trialsOn } from '@/core/proposals/splits';
import { isInterruption, RunStop } from '@/core/runs/run-stop';
import type { TrialResult } from '@/core/runs/trial-result';
import type { SkillVersion } from '@/core/skills/skill';
import { storableJson } from '@/core/text';
import { type ProposalRow, proposals } from '@/db/schema/proposals';
import { openMeter, storeSpendIn } from '@/services/runs/metered-call';
import { getSkillVersion } from '@/services/skills/get-version';
import { takeTask } from '@/services/tasks/take-task';
import {
  assertReproduced,
  checkOnBenchmarks,
  openOwnBenchmarks,
  recordedTraces,
  testOnMoments,
  whyUnsafe,
} from './from-captures/test-moments';
import { requireProposalRow, retireReplaced } from './proposal-rows';
import { draftCandidate } from './steps/ask-proposer';
import { conclude, concludeMoments } from './steps/conclude';
import { measureBase } from './steps/measure-base';
import { openStepContext, runNames, type StepContext } from './steps/step-context';
import { scoreOnTest, validateCandidate } from './steps/test-candidate';

type Save = (changes: Partial<ProposalRow>) => Promise<void>;

/** Without this, a fix that had nothing to go on would look like a poor proposer. */
function withAdvice(reason: string, { splits }: StepContext, trials: readonly TrialResult[]): string {
  if (!trials.some(isFailing) || trialsOn(idsOf(splits.train), trials).some(isFailing)) return reason;
  return `${reason} Every failing prompt is held out, so the proposer saw no failure. Give one of them "split: train".`;
}

type Edited =
  { candidate: SkillVersion; evidence: EvidenceCapture[]; refusal: null } | { candidate: null; refusal: string };

/** The proposal's edit, which the proposer writes from these traces if there is none yet. */
async function editOf(
  context: StepContext,
  row: ProposalRow,
  save: Save,
  given: Pick<Parameters<typeof draftCandidate>[1], 'skill' | 'activity' | 'recorded'>,
): Promise<Edited> {
  const { id: step, objective, proposer_model: model, candidate_version_id, evidence } = row;
  if (candidate_version_id)
    return { candidate: await getSkillVersion(context.actor, candidate_version_id), evidence, refusal: null };
  const draft = await draftCandidate(context, { step, objective, model, ...given });
  const { candidate, refusal: _, ...written } = draft;
  await save({ ...written, candidate_version_id: candidate?.id });
  return draft;
}

/** Has the edit written if there is none yet, and tests it on the run's benchmark. Returns the columns that say how it went. */
async function workOnRun(context: StepContext, row: ProposalRow, save: Save): Promise<Partial<ProposalRow>> {
  const base = await getSkillVersion(context.actor, row.base_version_id);
  const { activity, baseline, baseline_trials } = await measureBase(context, base);
  const edit = await editOf(context, row, save, { skill: base, activity });
  if (edit.refusal !== null) return { status: 'discarded', reason: withAdvice(edit.refusal, context, baseline_trials) };
  const { candidate, evidence } = edit;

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

/** The same for a proposal from real sessions: it must gain on their moments, and not harm the skill's own benchmark. */
async function workOnMoments(
  context: StepContext,
  benchmark: MomentBenchmark,
  row: ProposalRow,
  save: Save,
): Promise<Partial<ProposalRow>> {
  const base = await getSkillVersion(context.actor, row.base_version_id);
  const ownRuns = benchmark.moments.own_benchmark ? await openOwnBenchmarks(context.actor, row) : [];
  const { baseline, baseline_trials } = await measureBase(context, base);
  assertReproduced(benchmark, baseline_trials);
  const recorded = recordedTraces(benchmark, base);
  const edit = await editOf(context, row, save, { skill: base, activity: [], recorded });
  if (edit.refusal !== null) return { status: 'discarded', reason: edit.refusal };
  const versions = { baseline: base, candidate: edit.candidate };
  const unsafe = whyUnsafe(benchmark, versions);
  if (unsafe !== null) return { status: 'discarded', reason: unsafe };

  const contenders = { baseline, baseline_trials, candidate: { version: edit.candidate, reviewed: false } };
  const progress = await testOnMoments(context, benchmark, contenders);
  const checked = progress.discard === null ? await checkOnBenchmarks(context, row.id, ownRuns, versions) : null;
  const conclusion = concludeMoments({ ...context, benchmark }, versions, progress, checked);
  return { ...conclusion, held_out: conclusion.held_out && row.origin !== 'edited' };
}

function workProposal(context: StepContext, row: ProposalRow, save: Save): Promise<Partial<ProposalRow>> {
  const { benchmark } = context;
  return isMomentBenchmark(benchmark) ? workOnMoments(context, benchmark, row, save) : workOnRun(context, row, save);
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
