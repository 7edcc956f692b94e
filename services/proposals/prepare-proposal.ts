import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isDatabaseDown } from '@/core/database-errors';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { CANCELLED, type Stage } from '@/core/proposals/proposal';
import { isInterruption, RunStop } from '@/core/runs/run-stop';
import { storableJson } from '@/core/text';
import { type ProposalRow, proposals } from '@/db/schema/proposals';
import { openMeter, storeSpendIn } from '@/services/runs/metered-call';
import { takeTask } from '@/services/tasks/take-task';
import { requireProposalRow, retireReplaced } from './proposal-rows';
import { openStepContext, runNames } from './steps/step-context';
import { workProposal } from './work-proposal';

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
