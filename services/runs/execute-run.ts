import type { Actor } from '@/core/access/actor';
import { isActive } from '@/core/benchmark/run';
import { RunStop } from '@/core/benchmark/run-stop';
import { createSpendingMeter, type SpendingMeter } from '@/core/benchmark/spending-meter';
import type { Exchange } from '@/core/capture/capture';
import type { Comparison } from '@/core/comparison/comparison';
import { isDatabaseDown } from '@/core/database-errors';
import { priceCapture } from '@/core/pricing/price-capture';
import type { TrialOptions } from '@/core/tools/toolbox';
import { priceOverrides } from '@/services/prices/price-overrides';
import type { Jeopardy } from '@/services/routing/check-benchmark';
import { eitherSignal } from '@/services/workers/either-signal';
import { compareFinishedRun } from './compare-finished-run';
import { joinRun } from './execution/join-run';
import { CANCELLED, leaveRun, releaseRun } from './execution/leave-run';
import { openShift } from './execution/open-shift';
import { outwait } from './execution/outwait';
import { workRun } from './execution/work-run';
import { loadSpec, requireRunRow } from './run-rows';

export interface ExecuteOptions {
  /** Cancels the run. Aborted with a `RunStop`, it ends the run for that reason instead. */
  signal?: AbortSignal;
  /** Decides which tool calls an unreviewed skill may make. */
  refuse?: TrialOptions['refuse'];
  /** Wraps the agent and the judge, for a budget that spans several runs. */
  metered?: SpendingMeter['metered'];
  /** Gets the check that `jeopardy: true` asks for, before the first trial. */
  onRouting?(jeopardy: Jeopardy): void;
}

export interface WorkerOptions {
  /** The worker that this is. If it cannot serve the run, the run is left to the others. */
  worker?: string;
  /** Once this aborts, the trials under way are finished and the rest are left to other workers. */
  windDown?: AbortSignal;
}

function stopFor(signal: AbortSignal): RunStop | null {
  if (!signal.aborted) return null;
  return signal.reason instanceof RunStop ? signal.reason : CANCELLED;
}

/**
 * Works on a run in this process: alone on a command's, beside the other workers on theirs. Whoever finds it complete
 * compares it with its baseline. Stored trials are not repeated, and a run with no room is left alone, so this is safe
 * to call twice. If this process cannot start on it, as with a missing key, the error is thrown, and the run is marked
 * incomplete unless another worker may yet serve it.
 */
export async function executeRun(
  actor: Actor,
  id: string,
  options: ExecuteOptions & WorkerOptions = {},
): Promise<Comparison | null> {
  const run = await requireRunRow(actor, id, 'change');
  if (!isActive(run.status)) return null;
  const [spec, prices] = await Promise.all([loadSpec(run), priceOverrides()]);
  const price = (exchanges: Exchange[]): bigint | null => priceCapture(exchanges, prices).cost_pico;
  const meter = createSpendingMeter({ max_cost_usd: run.max_cost_usd, price: (exchange) => price([exchange]) });

  const stopper = new AbortController();
  const stop = (reason: RunStop): void => stopper.abort(reason);
  const signal = eitherSignal(stopper.signal, options.signal);

  const joined = await joinRun(run, spec.benchmark.concurrency);
  if (!joined) return null;
  const { shift_id, is_first } = joined;
  const shift = openShift(run, shift_id, meter, stop);
  const release = (again: boolean): Promise<void> =>
    outwait(() => releaseRun(run.id, shift_id, run.for_workers && again));

  async function conclude(reason: RunStop | null, errored: number[]): Promise<Comparison | null> {
    await shift.settle();
    if (!(await outwait(() => leaveRun(run, { shift_id, worker: options.worker, stop: reason, errored })))) return null;
    const comparison = await compareFinishedRun(actor, run, signal).catch(async (error: unknown) => {
      await release(isDatabaseDown(error));
      throw error;
    });
    await release(Boolean(comparison?.confirmation.stop) && stopFor(signal)?.reason === 'interrupted');
    return comparison;
  }

  try {
    const errored = await workRun(actor, run, spec, { ...options, shift, is_first, meter, price, signal, stop }).catch(
      async (error: unknown) => {
        await conclude(RunStop.from(error), []);
        throw error;
      },
    );
    return await conclude(stopFor(signal) ?? meter.refusal(), errored);
  } finally {
    await shift.close();
  }
}
