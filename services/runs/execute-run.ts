import { setMaxListeners } from 'node:events';
import type { Actor } from '@/core/access/actor';
import type { RunStatus } from '@/core/benchmark/run';
import { RunStop } from '@/core/benchmark/run-stop';
import { createSpendingMeter, type SpendingMeter } from '@/core/benchmark/spending-meter';
import type { Exchange } from '@/core/capture/capture';
import type { Comparison } from '@/core/comparison/comparison';
import { messageOf } from '@/core/errors';
import { priceCapture } from '@/core/pricing/price-capture';
import type { TrialOptions } from '@/core/tools/toolbox';
import { priceOverrides } from '@/services/prices/price-overrides';
import type { Jeopardy } from '@/services/routing/check-benchmark';
import { compareFinishedRun } from './compare-finished-run';
import { shortfallOf } from './execution/shortfall';
import { workRun } from './execution/work-run';
import { leaseRun } from './run-lease';
import { loadSpec, type RunRow, requireRunRow } from './run-rows';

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

function statusAfter(run: RunRow, stop: RunStop | null): RunStatus {
  if (stop === null) return 'complete';
  if (stop.reason === 'cancelled') return 'cancelled';
  return stop.reason === 'interrupted' && run.for_workers ? 'queued' : 'incomplete';
}

function stopFor(signal: AbortSignal): RunStop | null {
  if (!signal.aborted) return null;
  return signal.reason instanceof RunStop ? signal.reason : new RunStop('cancelled', 'The run was cancelled.');
}

/**
 * Executes a queued run in this process, then compares it with its baseline. Trials that are stored already are not
 * repeated, and a run that is not queued is left alone, so this is safe to call twice. If the run cannot start, as with
 * a missing key, it is marked incomplete and the error is thrown.
 */
export async function executeRun(actor: Actor, id: string, options: ExecuteOptions = {}): Promise<Comparison | null> {
  const run = await requireRunRow(actor, id, 'change');
  if (run.status !== 'queued') return null;
  const [spec, prices] = await Promise.all([loadSpec(run), priceOverrides()]);
  const price = (exchanges: Exchange[]): bigint | null => priceCapture(exchanges, prices).cost_pico;
  const meter = createSpendingMeter({ ...run, price: (exchange) => price([exchange]) });

  const stopper = new AbortController();
  const stop = (reason: RunStop): void => stopper.abort(reason);
  const signal = AbortSignal.any([stopper.signal, ...(options.signal ? [options.signal] : [])]);
  // Every call under way listens to it.
  setMaxListeners(0, signal);

  const lease = await leaseRun(run.id, meter, stop);
  if (!lease) return null;
  try {
    await workRun(actor, run, spec, {
      meter,
      price,
      signal,
      stop,
      refuse: options.refuse,
      metered: options.metered,
      onRouting: options.onRouting,
    }).catch(async (error: unknown) => {
      await lease.finish('incomplete', new RunStop('error', messageOf(error)));
      throw error;
    });
    const shortfall = await shortfallOf(run);
    const reason = shortfall && (stopFor(signal) ?? meter.refusal() ?? shortfall);
    const held = await lease.finish(statusAfter(run, reason), reason);
    if (!held || reason) return null;
    const comparison = await compareFinishedRun(actor, run, signal);
    // The next worker finds every trial stored, and goes on with the fresh ones.
    if (comparison?.confirmation.stop && statusAfter(run, stopFor(signal)) === 'queued')
      await lease.finish('queued', null);
    return comparison;
  } finally {
    await lease.release();
  }
}
