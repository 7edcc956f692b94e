import type { Actor } from '@/core/access/actor';
import { RunStop } from '@/core/benchmark/run-stop';
import { isDatabaseDown } from '@/core/database-errors';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { createCallPolicy } from '@/core/improvement/call-policy';
import { CANCELLED, type Stage } from '@/core/improvement/proposal';
import { splitPrompts } from '@/core/improvement/splits';
import { storableJson } from '@/core/text';
import type { ProposalRow } from '@/db/schema/proposals';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { eitherSignal } from '@/services/tasks/heartbeat';
import { leaseProposal } from './proposal-lease';
import { requireProposalRow, retireReplaced } from './proposal-rows';
import { openBudget } from './steps/budget';
import { workProposal } from './work-proposal';

export interface PrepareOptions {
  /** Cancels the proposal. Aborted with a `RunStop` whose reason is `interrupted`, it leaves it for another process. */
  signal?: AbortSignal;
  onStage?(stage: Stage): void;
}

function stoppedBy({ reason }: AbortSignal): Partial<ProposalRow> {
  if (reason instanceof RunStop && reason.reason === 'interrupted') return { stage: 'queued' };
  return { status: 'failed', reason: CANCELLED };
}

/**
 * Writes and tests a proposal in this process. One that is not waiting for that is left alone, so this is safe to call
 * twice. Whatever keeps it from being tested, such as a missing key or the spending cap, is stored as its `reason`.
 */
export async function prepareProposal(actor: Actor, id: string, options: PrepareOptions = {}): Promise<void> {
  const row = await requireProposalRow(actor, id, 'change');
  const run = await requireRunRow(actor, row.run_id);
  const [{ benchmark }, budget] = await Promise.all([loadSpec(run), openBudget(row)]);
  const lease = await leaseProposal(id, budget);
  if (!lease) return;
  const signal = eitherSignal(lease.signal, options.signal);
  const save = (changes: Partial<ProposalRow>): Promise<void> => lease.save(storableJson(changes));

  try {
    const bench = {
      actor,
      run,
      benchmark,
      budget,
      signal,
      splits: splitPrompts(benchmark.prompts),
      policy: createCallPolicy(benchmark.allow_writes),
      onRun: (stage_run_id: string) => save({ stage_run_id }),
      onStage(stage: Stage): Promise<void> {
        options.onStage?.(stage);
        return save({ stage, stage_run_id: null });
      },
    };
    await save({ ...(await workProposal(bench, row)), stage: null });
    if (row.parent_id) await retireReplaced({ ...actor, name: row.created_by }, id);
  } catch (error) {
    if (row.for_workers && isDatabaseDown(error)) throw error;
    await save({
      stage: null,
      ...(signal.aborted ? stoppedBy(signal) : { status: 'failed', reason: messageOf(error) }),
    });
    if (!(signal.aborted || error instanceof RunStop || isSkillgaugeError(error))) throw error;
  } finally {
    await lease.release();
  }
}
