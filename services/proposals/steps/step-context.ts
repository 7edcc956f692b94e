import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmarks/benchmark';
import { type CallPolicy, createCallPolicy } from '@/core/proposals/call-policy';
import type { Stage } from '@/core/proposals/proposal';
import { type Splits, splitPrompts } from '@/core/proposals/splits';
import type { SpendingMeter } from '@/core/runs/spending-meter';
import { loadSpec, type RunRow, requireRunRow } from '@/services/runs/run-rows';

/** What the steps of improving one skill share. Each of them throws a `RunStop` when it cannot finish. */
export interface StepContext {
  actor: Actor;
  /** The run whose spec every version is tried on. */
  run: RunRow;
  benchmark: Benchmark;
  splits: Splits;
  /** For every call, be it the proposer's, the agent's or the judge's. */
  budget: SpendingMeter;
  /** Limits the tool calls of every version that no person has reviewed. */
  policy: CallPolicy;
  signal: AbortSignal;
  onStage(stage: Stage): Promise<void>;
  onRun(runId: string): Promise<void>;
  /** The name of the next run. One that an earlier attempt began under it is not paid for again. */
  nameRun(series?: string): string;
}

/**
 * Numbers runs in the order in which they are asked for. What follows from stored trials is always the same, so work
 * that is taken up again asks for the same runs, finds them, and pays only for the trials that they lack.
 */
export function runNames(...prefix: string[]): StepContext['nameRun'] {
  const counts = new Map<string, number>();
  return (series) => {
    const name = [...prefix, series].filter(Boolean).join('-');
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return `${name}-${counts.get(name)}`;
  };
}

/** A context for work on the skills of this run. `given` is what differs between a proposal and a loop. */
export async function openStepContext<
  Given extends Omit<StepContext, 'actor' | 'run' | 'benchmark' | 'splits' | 'policy'>,
>(actor: Actor, runId: string, given: Given): Promise<StepContext & Given> {
  const run = await requireRunRow(actor, runId);
  const { benchmark } = await loadSpec(run);
  return {
    ...given,
    actor,
    run,
    benchmark,
    splits: splitPrompts(benchmark.prompts),
    policy: createCallPolicy(benchmark.allow_writes),
  };
}
