import type { Actor } from '@/core/access/actor';
import type { Benchmark } from '@/core/benchmark/benchmark';
import type { CallPolicy } from '@/core/improvement/call-policy';
import type { Stage } from '@/core/improvement/proposal';
import type { Splits } from '@/core/improvement/splits';
import type { RunRow } from '@/services/runs/run-rows';
import type { Budget } from './budget';

/** What the steps of improving one skill share. Each of them throws a `RunStop` when it cannot finish. */
export interface Workbench {
  actor: Actor;
  /** The run whose spec every version is tried on. */
  run: RunRow;
  benchmark: Benchmark;
  splits: Splits;
  budget: Budget;
  /** Binds every version but a reviewed one. */
  policy: CallPolicy;
  signal: AbortSignal;
  onStage(stage: Stage): Promise<void>;
  onRun(runId: string): Promise<void>;
  /** The name of the next run. One that an earlier attempt began under it is not paid for again. */
  nameRun?(series?: string): string;
}
