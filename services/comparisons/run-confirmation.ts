import type { Actor } from '@/core/access/actor';
import { addSpend, capUsed, describeCapReached, NOTHING_SPENT, type Spend } from '@/core/benchmark/spend';
import type { ConfirmationStop, ConfirmMode, Side } from '@/core/comparison/comparison';
import { type Batch, confirmFlips } from '@/core/comparison/confirm-flips';
import type { FlippedPrompt } from '@/core/comparison/flip-rule';
import { isSkillgaugeError } from '@/core/errors';
import { storableJson } from '@/core/text';
import type { ExecuteOptions } from '@/services/runs/execute-run';
import { budgetLeft, runVariant } from '@/services/runs/run-variant';
import { findComparison, type PairIds, SPECS_DIGEST } from './comparison-rows';
import { leaseConfirmation } from './confirmation-lease';

export interface ConfirmOptions extends ExecuteOptions {
  /** A cap on this call's fresh trials. By default they get what is left under the candidate's own. */
  max_cost_usd?: number | null;
  /** Told of each batch of trials before it starts. */
  onBatch?(side: Side, promptIds: string[]): void;
}

const TAKEN_OVER: ConfirmationStop = {
  reason: 'interrupted',
  message: 'Another process has taken the fresh trials over.',
};

function capReached(ownCap: number | null | undefined, spent: Spend): ConfirmationStop {
  const message = ownCap == null ? "The run's spending cap was reached." : describeCapReached(ownCap, spent);
  return { reason: 'budget', message };
}

/** Runs fresh trials of the flips that `mode` asks about, and stores them batch by batch with the comparison. */
export async function runConfirmation(
  actor: Actor,
  pair: PairIds,
  prompts: FlippedPrompt[],
  mode: ConfirmMode,
  options: ConfirmOptions,
): Promise<void> {
  const { signal, refuse, max_cost_usd: ownCap } = options;
  const lease = await leaseConfirmation(pair, signal);
  if (!lease) return;
  let stop: ConfirmationStop | null = null;
  try {
    const stored = await findComparison(pair);
    let fresh = stored?.fresh ?? [];
    let spent = NOTHING_SPENT;
    const isSpent = async (): Promise<boolean> =>
      ownCap === undefined
        ? (await budgetLeft(actor, pair.candidate_id)) === 0
        : ownCap !== null && capUsed(spent) >= ownCap;

    const runBatch = async (side: Side, promptIds: string[]): Promise<Batch> => {
      const max_cost_usd = ownCap && ownCap - capUsed(spent);
      if (await isSpent()) return { trials: [], stop: capReached(ownCap, spent) };
      options.onBatch?.(side, promptIds);
      const variant = { run: pair[`${side}_id`], prompts: promptIds, trials: 1, charge_to: pair.candidate_id };
      const { run, trials: results } = await runVariant(actor, {
        ...variant,
        purpose: 'confirmation',
        max_cost_usd,
        signal,
        refuse,
      });
      const trials = results.flatMap(({ errored, prompt_id, capture_id, passed }) =>
        errored ? [] : { side, prompt_id, capture_id, passed },
      );
      fresh = fresh.concat(trials);
      spent = addSpend(spent, run);
      const spent_usd = run.spent_usd === null ? undefined : (stored?.spent_usd ?? 0) + (spent.spent_usd ?? 0);
      if (!(await lease.save({ fresh, fresh_key: SPECS_DIGEST, spent_usd }))) return { trials, stop: TAKEN_OVER };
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
    if (!isSkillgaugeError(error)) throw error;
    stop = { reason: 'error', message: error.message };
  } finally {
    await lease.release(storableJson(stop));
  }
}
