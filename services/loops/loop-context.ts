import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { createCallPolicy } from '@/core/proposals/call-policy';
import { Outage } from '@/core/proposals/outage';
import type { Stage } from '@/core/proposals/proposal';
import type { TrialResult } from '@/core/runs/trial-result';
import { loops } from '@/db/schema/loops';
import { openStepContext, runNames, type StepContext } from '@/services/proposals/steps/step-context';
import { openMeter, storeSpendIn } from '@/services/runs/metered-call';
import type { Task } from '@/services/tasks/take-task';

/** Scoring on the test split takes one pass over it, and several of both versions over the prompts that flip. */
const TEST_PASSES = 8;
const LARGEST_RESERVE = 1 / 3;

export interface LoopContext extends StepContext {
  task: Task<typeof loops>;
}

export async function openLoopContext(actor: Actor, task: LoopContext['task']): Promise<LoopContext> {
  const { row, signal } = task;
  const { id, max_cost_usd } = row;
  const tokens_per_dollar = row.max_tokens / max_cost_usd;
  return openStepContext(actor, row.run_id, {
    task,
    signal,
    budget: await openMeter({ max_cost_usd, tokens_per_dollar, spent: row, onSpend: storeSpendIn(loops, id) }),
    nameRun: runNames('loop', id),
    onStage: (stage: Stage) => task.save({ stage }),
    onRun: async () => {},
  });
}

/** Keeps back what scoring a winner on the prompts of these trials should take. */
export function reserveFor({ budget, task }: LoopContext, trials: readonly TrialResult[]): void {
  const { max_cost_usd, max_tokens } = task.row;
  const pass = sum(
    trials.map(({ cost_usd, total_tokens }) => cost_usd ?? ((total_tokens ?? 0) * max_cost_usd) / max_tokens),
  );
  budget.reserve(Math.min(pass * TEST_PASSES, max_cost_usd * LARGEST_RESERVE));
}

/**
 * Does one test of one version, whose runs are named by their place in the loop. A test that met an outage begins anew
 * under other names, since its trials say nothing of the version.
 */
export async function testAt<Result>(
  context: LoopContext,
  place: string,
  permitted: readonly string[],
  test: (context: LoopContext) => Promise<Result>,
): Promise<Result> {
  const { id, outages } = context.task.row;
  const policy = createCallPolicy(context.benchmark.allow_writes);
  policy.permit(permitted);
  const nameRun = runNames('loop', id, place, outages[place] ? `retry${outages[place]}` : '');
  try {
    return await test({ ...context, policy, nameRun });
  } catch (error) {
    if (error instanceof Outage) await restartTest(context, place);
    throw error;
  }
}

/** Has the test at this place run afresh when the loop is taken up again. */
export async function restartTest({ task }: LoopContext, place: string): Promise<void> {
  const { outages } = task.row;
  outages[place] = (outages[place] ?? 0) + 1;
  await task.save({ outages });
}
