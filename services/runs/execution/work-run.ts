import { heldTrials } from '@/adapters/files/held-trials';
import type { Actor } from '@/core/access/actor';
import type { RunSpec } from '@/core/benchmark/run';
import { RunStop } from '@/core/benchmark/run-stop';
import type { SpendingMeter } from '@/core/benchmark/spending-meter';
import type { ModelClient } from '@/core/models/model-call';
import type { Jeopardy } from '@/services/routing/check-benchmark';
import { loadTrials } from '@/services/runs/load-trials';
import type { RunRow } from '@/services/runs/run-rows';
import { openModels, openToolbox, redactorFor } from './equipment';
import { keepErroredSpend } from './keep-errored-spend';
import { recordedJudge } from './recorded-judge';
import type { TrialContext } from './run-trial';
import { runTrials } from './run-trials';
import { createTrialStore } from './trial-store';

const SHORTEST_ON_WIRE = 12;

export interface Shift extends Pick<TrialContext, 'price' | 'refuse' | 'signal'> {
  meter: SpendingMeter;
  metered?: SpendingMeter['metered'];
  onRouting?(jeopardy: Jeopardy): void;
  /** Aborts `signal`. */
  stop(reason: RunStop): void;
}

/** Opens a run's models and tools, and runs and stores the trials that it lacks. It throws only while opening. */
export async function workRun(actor: Actor, run: RunRow, spec: RunSpec, shift: Shift): Promise<void> {
  const { meter, signal, stop } = shift;
  if (signal.aborted) return;
  const guarded = (client: ModelClient): ModelClient =>
    meter.metered({
      model: client.model,
      async call(call, callSignal) {
        const answer = await (shift.metered?.(client) ?? client).call(call, callSignal);
        if (answer.failure?.kind === 'fatal') stop(new RunStop('error', answer.failure.message));
        return answer;
      },
    });

  const models = openModels(spec.benchmark);
  const { team, benchmark_id, purpose, variant } = run;
  if (spec.benchmark.jeopardy && benchmark_id && purpose === 'benchmark' && variant === null) {
    const { checkPinned } = await import('@/services/routing/check-benchmark');
    const jeopardy = await checkPinned(actor, { team, benchmark_id }, spec);
    shift.onRouting?.(jeopardy);
  }
  const plainStore = createTrialStore(actor, (message) => stop(new RunStop('error', message)));
  const held = heldTrials(run.id);
  await Promise.all(held.left().map((record) => plainStore.write(record)));
  const earlier = (await loadTrials([run.id])).get(run.id) ?? [];
  const store = await keepErroredSpend(run, earlier, plainStore);
  const toolbox = await openToolbox(actor, spec);
  try {
    const judge = models.judge && recordedJudge(run, guarded(models.judge), store, toolbox.redact, signal);
    const redactWire = redactorFor(spec.benchmark, SHORTEST_ON_WIRE);
    const context = {
      ...shift,
      run,
      benchmark: spec.benchmark,
      agent: guarded(models.agent),
      judge,
      toolbox,
      redactWire,
    };
    const finished = earlier.filter((trial) => !trial.errored);
    // At the cap, calls that are under way are paid for, and may finish their trials.
    await runTrials(context, finished, store, { stop, halted: () => signal.aborted || meter.refusal() !== null }, held);
  } finally {
    await Promise.all([store.flush(), toolbox.close()]);
    held.clear();
  }
}
