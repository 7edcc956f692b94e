import type { Actor } from '@/core/access/actor';
import { RunStop } from '@/core/runs/run-stop';
import { withOpenTrials } from '@/services/runs/execution/open-trials';
import type { RunTrials } from '@/services/runs/execution/run-trials';
import { type RunWatch, watchRun } from '@/services/runs/execution/run-watch';
import { loadSpec, requireRunRow } from '@/services/runs/run-rows';
import { isPaused } from '@/services/tasks/paused';
import type { TrialsJob } from '@/services/tasks/queue/jobs';

/** A run that no job is using stays open for this long, unless the worker has more open than `MOST_OPEN`. */
const IDLE_MS = 30_000;
const MOST_OPEN = 8;

export interface OpenRun {
  watch: RunWatch;
  /** Does nothing if the run's models and tools could not be opened: `watch.stopped()` then says why. */
  runTrials: RunTrials;
  /** The whole run's, of which each job has a part. */
  concurrency: number;
  /** The trials that have errored on this worker. */
  errored: number[];
}

/** The runs whose models and connectors a worker has open, so that it does not start them again for every job. */
export interface OpenRuns {
  use(job: TrialsJob, work: (run: OpenRun) => Promise<void>): Promise<void>;
  /** Breaks off the trials that are not done within `graceMs`. */
  close(graceMs: number): Promise<unknown>;
}

interface Entry {
  opened: Promise<OpenRun>;
  jobs: number;
  timer?: NodeJS.Timeout;
  close(): void;
}

export function createOpenRuns(actor: Actor, worker: string): OpenRuns {
  const entries = new Map<string, Entry>();
  const lifetimes = new Set<Promise<unknown>>();
  const shutdown = new AbortController();
  let isClosing = false;

  /** Opens a run, hands it to `serve`, and closes it once what that returns has settled. */
  async function keepOpen(
    job: TrialsJob,
    isBusy: () => boolean,
    serve: (run: OpenRun) => Promise<void>,
  ): Promise<void> {
    const run = await requireRunRow(actor, job.run_id, 'change');
    const spec = await loadSpec(run);
    const watch = await watchRun(run, job.executor, { signal: shutdown.signal, worker: { id: worker, isBusy } });
    const serveWith = (runTrials: RunTrials): Promise<void> =>
      serve({ watch, runTrials, concurrency: spec.benchmark.concurrency, errored: [] });
    const fail = (error: unknown): void => watch.stop(RunStop.from(error));
    if (await isPaused('run', run.id)) watch.stop(new RunStop('interrupted', 'A restore has paused the run.'));
    if (!watch.stopped()) await withOpenTrials(actor, { run, spec, watch }, serveWith).catch(fail);
    if (watch.stopped()) await serveWith(async () => ({ errored: [], ms: 0 }));
    await watch.close();
    await watch.leave();
  }

  function open(job: TrialsJob): Entry {
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    function close(): void {
      if (entries.get(job.executor) === entry) entries.delete(job.executor);
      clearTimeout(entry.timer);
      if (entry.jobs === 0) end();
    }
    const opened = new Promise<OpenRun>((resolve, reject) => {
      function serve(run: OpenRun): Promise<void> {
        run.watch.signal.addEventListener('abort', close);
        resolve(run);
        return ended;
      }
      const lifetime: Promise<unknown> = keepOpen(job, () => entry.jobs > 0, serve)
        .catch(reject)
        .finally(() => lifetimes.delete(lifetime));
      lifetimes.add(lifetime);
    });
    const entry: Entry = { opened, jobs: 0, close };
    entries.set(job.executor, entry);
    return entry;
  }

  return {
    async use(job, work) {
      const entry = entries.get(job.executor) ?? open(job);
      entry.jobs++;
      clearTimeout(entry.timer);
      for (const other of entries.values()) if (other.jobs === 0 && entries.size > MOST_OPEN) other.close();
      let run: OpenRun | undefined;
      try {
        run = await entry.opened;
        await work(run);
      } finally {
        entry.jobs--;
        if (isClosing || !run || run.watch.stopped()) entry.close();
        else if (entry.jobs === 0) entry.timer = setTimeout(entry.close, IDLE_MS);
      }
    },
    async close(graceMs) {
      isClosing = true;
      for (const entry of entries.values()) entry.close();
      const grace = setTimeout(() => shutdown.abort(new RunStop('interrupted', 'Its worker was stopped.')), graceMs);
      await Promise.all(lifetimes);
      clearTimeout(grace);
    },
  };
}
