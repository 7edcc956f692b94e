import type { Actor } from '@/core/access/actor';
import { createCallPolicy } from '@/core/improvement/call-policy';
import type { Stage } from '@/core/improvement/proposal';
import { splitPrompts } from '@/core/improvement/splits';
import type { Workbench } from '@/services/proposals/steps/workbench';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { type LoopBudget, openLoopBudget } from './loop-budget';
import type { LoopLease } from './loop-lease';

export interface LoopBench extends Workbench {
  budget: LoopBudget;
  lease: LoopLease;
}

export async function openLoopBench(actor: Actor, lease: LoopLease, signal: AbortSignal): Promise<LoopBench> {
  const run = await requireRunRow(actor, lease.row.run_id);
  const [{ benchmark }, budget] = await Promise.all([loadSpec(run), openLoopBudget(lease)]);
  return {
    actor,
    run,
    benchmark,
    budget,
    signal,
    lease,
    splits: splitPrompts(benchmark.prompts),
    policy: createCallPolicy(benchmark.allow_writes),
    onStage: (stage: Stage) => lease.save({ stage }),
    onRun: async () => {},
  };
}

/**
 * The bench for one test of one version. Its runs are named by their place in the loop, and what follows from stored
 * trials is always the same, so a loop that is taken up again finds them and pays only for the trials that they lack.
 */
export function benchFor(bench: LoopBench, place: string, permitted: readonly string[]): LoopBench {
  const policy = createCallPolicy(bench.benchmark.allow_writes);
  policy.permit(permitted);
  let runs = 0;
  return { ...bench, policy, nameRun: () => `loop-${bench.lease.row.id}-${place}-${++runs}` };
}
