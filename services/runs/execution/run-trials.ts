import type { HeldTrials } from '@/adapters/files/held-trials';
import type { Benchmark } from '@/core/benchmark/benchmark';
import type { BenchmarkPrompt } from '@/core/benchmark/prompt-schema';
import { RunStop } from '@/core/benchmark/run-stop';
import type { TrialResult } from '@/core/benchmark/trial-result';
import { storableText } from '@/core/text';
import { runTrial, type TrialContext } from './run-trial';
import type { TrialStore } from './trial-store';

/** With this many prompts in a row unserved the provider is down, and the rest would only wait out their retries. */
const OUTAGE_PROMPTS = 10;

/**
 * A trial is stored before its slot goes on, so that a crash cannot cost it. Many quick ones would spend most of their
 * time waiting for that, so they are held on disk and stored in batches.
 */
const BULK = { trials: 200, quick_ms: 500, backlog: 1000 };

function* pendingTrials({ prompts, trials }: Benchmark, finished: TrialResult[]): Generator<[BenchmarkPrompt, number]> {
  const done = new Set(finished.map(({ prompt_id, trial }) => `${trial} ${prompt_id}`));
  for (const prompt of prompts) {
    for (let trial = 1; trial <= trials; trial++)
      if (!done.has(`${trial} ${storableText(prompt.id)}`)) yield [prompt, trial];
  }
}

export interface TrialControl {
  /** True once no further trial should start. */
  halted(): boolean;
  stop(reason: RunStop): void;
}

/** Runs the trials that are not among `finished`, `concurrency` at a time. */
export async function runTrials(
  context: TrialContext,
  finished: TrialResult[],
  store: TrialStore,
  control: TrialControl,
  held: HeldTrials,
): Promise<void> {
  const pending = pendingTrials(context.benchmark, finished);
  const unserved = new Set<string>();
  const many = context.benchmark.prompts.length * context.benchmark.trials > BULK.trials;

  async function workThrough(): Promise<void> {
    for (const [prompt, trial] of pending) {
      if (control.halted()) return;
      const record = await runTrial(context, prompt, trial);
      if (!record) continue;
      if (record.errored === undefined) unserved.clear();
      else if (unserved.add(prompt.id).size >= OUTAGE_PROMPTS) {
        control.stop(new RunStop('error', `${OUTAGE_PROMPTS} prompts in a row could not be served. ${record.errored}`));
      }
      const bulk = many && (record.duration_ms ?? 0) < BULK.quick_ms && store.backlog() < BULK.backlog;
      const letGo = bulk && held.hold(record);
      if (letGo) void store.write(record, 'soon').then(letGo);
      else await store.write(record);
    }
  }

  await Promise.all(Array.from({ length: context.benchmark.concurrency }, workThrough));
}
