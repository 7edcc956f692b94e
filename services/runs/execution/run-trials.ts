import { measure } from '@/adapters/metrics/measure';
import type { Benchmark } from '@/core/benchmark/benchmark';
import type { BenchmarkPrompt } from '@/core/benchmark/prompt-schema';
import { rescoreTrial } from '@/core/benchmark/rescore-trial';
import { RunStop } from '@/core/benchmark/run-stop';
import type { CaptureRecord } from '@/core/capture/record';
import type { Attempt, EarlierTrials } from './earlier-trials';
import type { Claim, OpenShift } from './open-shift';
import { runTrial, type TrialContext } from './run-trial';
import type { TrialStore } from './trial-store';

/** With this many prompts in a row unserved the provider is down, and the rest would only wait out their retries. */
const OUTAGE_PROMPTS = 10;

/**
 * A trial is stored before its slot goes on, so that a crash cannot cost it. Many quick ones would spend most of their
 * time waiting for that, so they are held on disk and stored in batches.
 */
const BULK = { trials: 200, quick_ms: 500, backlog: 1000 };

export interface TrialControl {
  shift: OpenShift;
  earlier: EarlierTrials;
  store: TrialStore;
  /** True once no further trial should start. */
  halted(): boolean;
  stop(reason: RunStop): void;
}

/** The plan is every trial of the first prompt, then of the second, and so on. */
function plannedAt({ prompts, trials }: Benchmark, place: number): [BenchmarkPrompt, number] {
  return [prompts[Math.floor(place / trials)] as BenchmarkPrompt, (place % trials) + 1];
}

/** Asks for the verdicts that an attempt lacks, and keeps its other results. Null if a stop came first. */
async function judgeAgain(
  { judge, toolbox, signal }: TrialContext,
  prompt: BenchmarkPrompt,
  { record, result }: Attempt,
): Promise<CaptureRecord | null> {
  const known = record.assertions?.map((assertion) => (assertion.passed === null ? undefined : assertion));
  const judged = await rescoreTrial(record, prompt, result, judge, toolbox.redact, known);
  return signal.aborted && judged.errored !== undefined ? null : judged;
}

/** Runs the trials that the shift is dealt, and returns those that errored. */
export async function runTrials(context: TrialContext, control: TrialControl): Promise<number[]> {
  const { benchmark } = context;
  const { shift, earlier, store } = control;
  const many = benchmark.prompts.length * benchmark.trials > BULK.trials;
  const unserved = new Set<string>();
  const errored: number[] = [];

  function isScored(place: number): boolean {
    const [prompt, trial] = plannedAt(benchmark, place);
    return earlier.isScored(prompt.id, trial);
  }

  async function work(claim: Claim): Promise<void> {
    const [prompt, trial] = plannedAt(benchmark, claim.trial);
    if (claim.second_hand) await earlier.lookAgain(prompt.id);
    if (isScored(claim.trial)) return claim.stored();
    const unjudged = earlier.unjudged(prompt.id, trial);
    const outcome = await (unjudged ? judgeAgain(context, prompt, unjudged) : runTrial(context, prompt, trial));
    if (!outcome || shift.isLost()) return;
    const record = { ...outcome, revision: claim.revision };
    if (record.partial) return void (await store.write(record));
    measure('trials_total', { outcome: record.errored === undefined ? 'scored' : 'errored' });
    if (record.errored === undefined) unserved.clear();
    else {
      errored.push(claim.trial);
      if (unserved.add(prompt.id).size >= OUTAGE_PROMPTS)
        control.stop(new RunStop('error', `${OUTAGE_PROMPTS} prompts in a row could not be served. ${record.errored}`));
    }
    if (!unjudged) earlier.keepSpend(prompt.id, trial);
    const bulk = many && (record.duration_ms ?? 0) < BULK.quick_ms && store.backlog() < BULK.backlog;
    const later = bulk && store.writeLater(record);
    const written = (later || store.write(record)).then((isStored) => isStored && claim.stored());
    if (!later) await written;
  }

  const underWay = new Set<Promise<void>>();
  for await (const claim of shift.claims(isScored, control.halted)) {
    const working: Promise<void> = work(claim)
      .catch((error: unknown) => control.stop(RunStop.from(error)))
      .finally(() => {
        underWay.delete(working);
        claim.ended();
      });
    underWay.add(working);
  }
  await Promise.all(underWay);
  return errored;
}
