import type { Actor } from '@/core/access/actor';
import { createCallPolicy } from '@/core/improvement/call-policy';
import { Outage } from '@/core/improvement/outage';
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
 * Does one test of one version, on a bench of its own. Its runs are named by their place in the loop, and what follows
 * from stored trials is always the same, so a loop that is taken up again finds them and pays only for the trials that
 * they lack. A test that met an outage begins anew under other names, since its trials say nothing of the version.
 */
export async function testAt<Result>(
  bench: LoopBench,
  place: string,
  permitted: readonly string[],
  test: (bench: LoopBench) => Promise<Result>,
): Promise<Result> {
  const { id, outages } = bench.lease.row;
  const policy = createCallPolicy(bench.benchmark.allow_writes);
  policy.permit(permitted);
  const counts = new Map<string, number>();
  function nameRun(series?: string): string {
    const name = ['loop', id, place, outages[place] && `retry${outages[place]}`, series].filter(Boolean).join('-');
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${name}-${counts.get(name)}`;
  }
  try {
    return await test({ ...bench, policy, nameRun });
  } catch (error) {
    if (error instanceof Outage) await beginAnew(bench, place);
    throw error;
  }
}

/** Has the test at this place run afresh when the loop is taken up again. */
export async function beginAnew({ lease }: LoopBench, place: string): Promise<void> {
  const { outages } = lease.row;
  outages[place] = (outages[place] ?? 0) + 1;
  await lease.save({ outages });
}
