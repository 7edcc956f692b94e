import { setTimeout as sleep } from 'node:timers/promises';
import type { Backend, JobWorker } from './backend';
import type { JobName } from './jobs';

interface Repetition {
  name: JobName;
  everyMs: number;
  checkMs: number;
}

/** Each firing schedules the next, so a chain that is this far behind has been broken. */
const OVERDUE_MS = 60_000;

/** Sets up a repeating job, and does so again whenever the queue's server has lost it, until `signal` aborts. */
export async function keepRepeating(
  backend: Backend,
  worker: JobWorker,
  { name, everyMs, checkMs }: Repetition,
  signal: AbortSignal,
): Promise<void> {
  async function schedule(): Promise<void> {
    const queue = backend.queue(name);
    await queue.upsertJobScheduler(name, { every: everyMs }, { name, data: {} }).finally(() => queue.close());
  }

  async function mend(): Promise<void> {
    const found = await (await worker.jobScheduler).getScheduler(name);
    if (!signal.aborted && (found?.next ?? 0) < Date.now() - OVERDUE_MS) await schedule();
  }

  async function watch(): Promise<void> {
    // The worker itself reports a server that is down.
    while (await sleep(checkMs, true, { signal }).catch(() => false)) await mend().catch(() => {});
  }

  await schedule();
  void watch();
}
