import { setTimeout as sleep } from 'node:timers/promises';
import type { Actor } from '@/core/access/actor';
import type { ConfirmationStop, ConfirmMode } from '@/core/comparisons/comparison';
import { type Batch, confirmFlips } from '@/core/comparisons/confirm-flips';
import type { FlippedPrompt } from '@/core/comparisons/flip-rule';
import { isSkillgaugeError } from '@/core/errors';
import { RunStop } from '@/core/runs/run-stop';
import type { Side } from '@/core/runs/sides';
import { addSpend, capUsed, describeCapReached, NOTHING_SPENT, type Spend } from '@/core/runs/spend';
import { storableJson } from '@/core/text';
import { db } from '@/db/client';
import { comparisons } from '@/db/schema/comparisons';
import type { ExecuteOptions } from '@/services/runs/execute-run';
import { getRunWithTrials, type RunWithTrials } from '@/services/runs/get-run';
import { findRunRow } from '@/services/runs/run-rows';
import { budgetLeft, runVariant } from '@/services/runs/run-variant';
import { beatMs } from '@/services/tasks/heartbeat';
import { type Task, takeTask } from '@/services/tasks/take-task';
import { findComparison, isPair, type PairIds, SPECS_DIGEST } from './comparison-rows';

export interface ConfirmOptions extends ExecuteOptions {
  /** A cap on this call's fresh trials. By default they get what is left under the candidate's own. */
  max_cost_usd?: number | null;
  /** Told of each batch of trials before it starts. */
  onBatch?(side: Side, promptIds: string[]): void;
}

function capReached(ownCap: number | null | undefined, spent: Spend): ConfirmationStop {
  const message = ownCap == null ? "The run's spending cap was reached." : describeCapReached(ownCap, spent);
  return { reason: 'budget', message };
}

/** Waits its turn, so that two callers never pay for the same trials. Null if `signal` aborts first. */
async function takeInTurn(pair: PairIds, signal?: AbortSignal): Promise<Task<typeof comparisons> | null> {
  await db().insert(comparisons).values(pair).onConflictDoNothing();
  for (; ; await sleep(beatMs())) {
    const task = await takeTask(comparisons, isPair(pair), { signal });
    if (task || signal?.aborted) return task;
  }
}

/** Runs fresh trials of the flips that `mode` asks about, and stores them batch by batch with the comparison. */
export async function runConfirmation(
  actor: Actor,
  pair: PairIds,
  prompts: FlippedPrompt[],
  mode: ConfirmMode,
  options: ConfirmOptions,
): Promise<void> {
  const { refuse, max_cost_usd: ownCap } = options;
  const task = await takeInTurn(pair, options.signal);
  if (!task) return;
  let stop: ConfirmationStop | null = null;
  try {
    const stored = await findComparison(pair);
    let fresh = stored?.fresh ?? [];
    let spent = NOTHING_SPENT;
    const isSpent = async (): Promise<boolean> =>
      ownCap === undefined
        ? (await budgetLeft(actor, pair.candidate_id)) === 0
        : ownCap !== null && capUsed(spent) >= ownCap;

    const keep = async (side: Side, { run, trials: results }: RunWithTrials): Promise<Batch['trials']> => {
      const trials = results.flatMap(({ errored, prompt_id, capture_id, passed }) =>
        errored ? [] : { side, prompt_id, capture_id, passed },
      );
      fresh = fresh.concat(trials);
      spent = addSpend(spent, run);
      const spent_usd = run.spent_usd === null ? undefined : (stored?.spent_usd ?? 0) + (spent.spent_usd ?? 0);
      await task.save({ fresh, batch: null, spent_usd });
      return trials;
    };
    // A process that died has left a batch, whose finished trials are paid for.
    const left = stored?.batch;
    if (left && (await findRunRow(actor, left.run_id)))
      await keep(left.side, await getRunWithTrials(actor, left.run_id));

    const runBatch = async (side: Side, promptIds: string[]): Promise<Batch> => {
      const max_cost_usd = ownCap && ownCap - capUsed(spent);
      if (await isSpent()) return { trials: [], stop: capReached(ownCap, spent) };
      options.onBatch?.(side, promptIds);
      const variant = { run: pair[`${side}_id`], prompts: promptIds, trials: 1, charge_to: pair.candidate_id };
      const outcome = await runVariant(actor, {
        ...variant,
        purpose: 'confirmation',
        max_cost_usd,
        signal: task.signal,
        refuse,
        onCreated: (run_id) => task.save({ fresh, fresh_key: SPECS_DIGEST, batch: { side, run_id } }),
      });
      const { run } = outcome;
      const trials = await keep(side, outcome);
      // The run's own message would name what was left of the cap.
      if (run.stop_reason === 'budget' && (await isSpent())) return { trials, stop: capReached(ownCap, spent) };
      return {
        trials,
        stop: run.stop_reason && { reason: run.stop_reason, message: run.stop_message ?? 'The trials were stopped.' },
      };
    };
    ({ stop } = await confirmFlips(prompts, mode, fresh, runBatch));
  } catch (error) {
    // A missing key or a connector that will not start leaves the flips unconfirmed, and the comparison standing.
    if (!(isSkillgaugeError(error) || error instanceof RunStop)) throw error;
    stop = { reason: error instanceof RunStop ? error.reason : 'error', message: error.message };
  } finally {
    await task.release({ stop: storableJson(stop) });
  }
}
