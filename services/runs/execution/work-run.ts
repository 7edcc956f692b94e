import type { Actor } from '@/core/access/actor';
import type { RunSpec } from '@/core/benchmark/run';
import { RunStop } from '@/core/benchmark/run-stop';
import type { SpendingMeter } from '@/core/benchmark/spending-meter';
import type { ModelClient } from '@/core/models/model-call';
import type { Jeopardy } from '@/services/routing/check-benchmark';
import type { RunRow } from '@/services/runs/run-rows';
import { type RunSite, withSite } from '@/services/runs/run-site';
import { loadEarlierTrials } from './earlier-trials';
import { checkEnvironment, openRun, redactorFor } from './equipment';
import type { OpenShift } from './open-shift';
import { recordedJudge } from './recorded-judge';
import type { TrialContext } from './run-trial';
import { runTrials } from './run-trials';
import { createTrialStore } from './trial-store';

const SHORTEST_ON_WIRE = 12;

export interface Assignment extends Pick<TrialContext, 'price' | 'refuse' | 'signal'> {
  shift: OpenShift;
  is_first: boolean;
  windDown?: AbortSignal;
  meter: SpendingMeter;
  metered?: SpendingMeter['metered'];
  onRouting?(jeopardy: Jeopardy): void;
  /** Aborts `signal`. */
  stop(reason: RunStop): void;
}

/**
 * Opens a run's models and tools, and runs and stores the trials that the shift is dealt.
 * Returns those that errored. It throws only while opening.
 */
export async function workRun(actor: Actor, run: RunRow, spec: RunSpec, given: Assignment): Promise<number[]> {
  return given.signal.aborted ? [] : withSite(spec, (site) => workAt(actor, run, { ...spec, ...site }, given));
}

async function workAt(actor: Actor, run: RunRow, spec: RunSpec & RunSite, given: Assignment): Promise<number[]> {
  const { shift, meter, signal, stop } = given;
  const guarded = (client: ModelClient): ModelClient =>
    meter.metered({
      model: client.model,
      async call(call, callSignal) {
        const answer = await (given.metered?.(client) ?? client).call(call, callSignal);
        if (answer.failure?.kind === 'fatal') stop(new RunStop('error', answer.failure.message));
        return answer;
      },
    });

  const needs = await checkEnvironment(spec);
  const { team, benchmark_id, purpose, variant } = run;
  if (spec.benchmark.jeopardy && given.is_first && benchmark_id && purpose === 'benchmark' && variant === null) {
    const { checkPinned } = await import('@/services/routing/check-benchmark');
    const jeopardy = await checkPinned(actor, { team, benchmark_id }, spec);
    given.onRouting?.(jeopardy);
  }
  const store = createTrialStore(actor, run.id, stop);
  const earlier = await loadEarlierTrials(run, store);
  const { toolbox, agent, folderFor } = await openRun(actor, run, spec, { ...needs, refuse: given.refuse });
  try {
    const judge = needs.judge && recordedJudge(run, guarded(needs.judge), store, toolbox.redact, signal);
    const redactWire = redactorFor(spec.benchmark, SHORTEST_ON_WIRE, spec.connectors);
    const context = {
      ...given,
      run,
      benchmark: spec.benchmark,
      agent,
      model: guarded(needs.model),
      folderFor,
      judge,
      toolbox,
      redactWire,
    };
    // At the cap, calls that are under way are paid for, and may finish their trials.
    const halted = (): boolean => signal.aborted || Boolean(given.windDown?.aborted) || meter.refusal() !== null;
    return await runTrials(context, { shift, earlier, store, stop, halted });
  } finally {
    await Promise.all([store.flush(), toolbox.close()]);
  }
}
