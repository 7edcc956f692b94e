import { setTimeout as sleep } from 'node:timers/promises';
import { measure } from '@/adapters/metrics/measure';
import type { BenchmarkPrompt } from '@/core/benchmarks/prompt-schema';
import type { CaptureRecord } from '@/core/records/record';
import { awaitsVerdict, rescoreTrial } from '@/core/runs/rescore-trial';
import { RunStop } from '@/core/runs/run-stop';
import { MANY_TRIALS } from '@/core/runs/trial-batches';
import { overheadLabels } from '@/core/runs/trial-record';
import { pausable } from '@/services/tasks/pausable';
import { type Attempt, type PlannedTrial, paidAttempt, unscoredTrials } from './earlier-trials';
import { runTrial, type TrialContext } from './run-trial';
import type { RunWatch } from './run-watch';
import type { WithReplay } from './trial-replay';
import type { TrialStore } from './trial-store';

/** Once this many prompts in a row have errored, the provider counts as down: the rest would only wait out their retries. */
const OUTAGE_PROMPTS = 10;

/**
 * A trial is stored before the next takes its place, so that a crash cannot cost it. Many quick ones would spend most
 * of their time waiting for that, so they are held on disk and stored together.
 */
const BULK = { quick_ms: 500, backlog: 1000 };

/** A trial is overdue once it has taken this many times as long as the slowest that has ended, and at least this long. */
const OVERDUE = { factor: 2, least_ms: 1000, check_ms: 250 };

export interface TrialBatch {
  /** Indexes into the run's plan; by default, all of it. */
  batch?: number[];
  concurrency: number;
  /** First stores the trials that a killed process has left on this disk. */
  recover: boolean;
  /** Once this aborts, the trials under way are finished and no more are started. */
  windDown?: AbortSignal;
  /** Gives further trials, if there are any, to a slot that would otherwise wait for one that is overdue. */
  takeMore?(): Promise<number[]>;
}

export interface BatchResult {
  /** The indexes of the trials that errored. */
  errored: number[];
  /** How long the trials took, without the queries before and after them. */
  ms: number;
}

/** Runs and stores those of a batch that have no score. A fault stops the watch. */
export type RunTrials = (batch: TrialBatch) => Promise<BatchResult>;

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

/**
 * The store takes a second capture of a trial only if it has a higher revision. Two processes that run the same trial
 * arrive at the same revision, so the first result stays, except that a score replaces an error.
 */
function revisionOf({ errored = 0 }: PlannedTrial, outcome: CaptureRecord): number {
  return errored + (outcome.errored === undefined ? 2 : 1);
}

export function trialRunner(
  context: TrialContext,
  store: TrialStore,
  watch: RunWatch,
  withReplay: WithReplay,
): RunTrials {
  const { run, benchmark } = context;
  const many = benchmark.prompts.length * benchmark.trials > MANY_TRIALS;
  const unserved = new Set<string>();

  /** Resolves to true if the trial errored. */
  async function runAndStore(planned: PlannedTrial): Promise<boolean> {
    const { prompt, trial } = planned;
    const earlier = await paidAttempt(run.id, planned);
    const unjudged = earlier && awaitsVerdict(earlier.record) ? earlier : null;
    const outcome = await (unjudged
      ? judgeAgain(context, prompt, unjudged)
      : withReplay(prompt, trial, (models) => runTrial({ ...context, ...models }, prompt, trial)));
    if (outcome?.partial) await store.write(outcome);
    if (!outcome || outcome.partial) return false;

    const { errored } = outcome;
    measure('trials_total', { outcome: errored === undefined ? 'scored' : 'errored' });
    if (errored === undefined) unserved.clear();
    else if (unserved.add(prompt.id).size >= OUTAGE_PROMPTS)
      watch.stop(new RunStop('error', `${OUTAGE_PROMPTS} prompts in a row could not be served. ${errored}`));
    if (earlier && !unjudged) {
      // The attempt is about to be replaced, so what it cost is kept as the run's overhead.
      const { calls, tool_calls, timestamp } = earlier.record;
      const labels = overheadLabels(run, `errored/${prompt.id}/${trial}/${planned.errored}`);
      void store.write({ ...labels, calls, tool_calls, timestamp });
    }
    const record = { ...outcome, revision: revisionOf(planned, outcome) };
    const bulk = many && (record.duration_ms ?? 0) < BULK.quick_ms && store.backlog() < BULK.backlog;
    if (!(bulk && store.writeLater(record))) await store.write(record);
    return errored !== undefined;
  }

  return async ({ batch, concurrency, recover, windDown, takeMore }) => {
    const errored: number[] = [];
    const underWay = new Map<Promise<unknown>, number>();
    let slowest = 0;
    let ms = 0;
    const fail = (error: unknown): void => watch.stop(RunStop.from(error));
    // At the cap, calls that are under way are paid for, and may finish their trials.
    const isOver = (): boolean => Boolean(watch.stopped() || windDown?.aborted);

    async function takeInTurn(trials: Iterable<PlannedTrial>): Promise<void> {
      for (const planned of trials) {
        if (isOver()) return;
        const [started, trial] = [performance.now(), pausable(run.team, () => runAndStore(planned)).catch(fail)];
        underWay.set(trial, started);
        if (await trial) errored.push(planned.index);
        underWay.delete(trial);
        slowest = Math.max(slowest, performance.now() - started);
      }
    }

    async function fillSlot(trials: Iterable<PlannedTrial>): Promise<void> {
      await takeInTurn(trials);
      while (takeMore && underWay.size > 0 && !isOver()) {
        const longest = performance.now() - Math.min(...underWay.values());
        if (longest < Math.max(OVERDUE.least_ms, OVERDUE.factor * slowest)) {
          await Promise.race([Promise.all(underWay.keys()), sleep(OVERDUE.check_ms)]);
          continue;
        }
        const more = await takeMore();
        if (more.length === 0) return;
        await takeInTurn(await unscoredTrials(run.id, benchmark, more));
      }
    }

    try {
      if (recover) await store.recover();
      const trials = (await unscoredTrials(run.id, benchmark, batch)).values();
      const started = performance.now();
      await Promise.all(Array.from({ length: concurrency }, () => fillSlot(trials).catch(fail)));
      ms = performance.now() - started;
    } catch (error) {
      fail(error);
    }
    await store.flush();
    return { errored, ms };
  };
}
