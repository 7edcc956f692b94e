import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job } from 'bullmq';
import { lockMs } from '@/adapters/env';
import { RunStop } from '@/core/runs/run-stop';
import { withinTime } from '@/core/within-time';
import { type JobWorker, openBackend } from './backend';
import { RETRIES, singleJob } from './enqueue';
import { JOBS, type JobHandlers, type JobName, type TrialsJob } from './jobs';
import { processorFor, type WorkerIdentity } from './process-job';

const QUIET_MS = 30_000;

/** BullMQ's own close waits for ever on a server that is down. A job that is left so goes to another worker. */
const CLOSE_WITHIN_MS = 2500;

const STAND_ASIDE_MS = 200;

/** Each firing of a repeating job schedules the next, so a chain that is this far behind has been broken. */
const OVERDUE_MS = 60_000;

export interface JobConsumer {
  /** As `enqueue` does, on this consumer's connection. */
  add(name: JobName, payloads: object[]): Promise<unknown>;
  /** Takes no more jobs and interrupts those under way, which have until `finishing` has settled to be handed back. */
  close(finishing?: Promise<unknown>): Promise<void>;
}

/** Works through every queue until it is closed. */
export async function consumeJobs(handlers: JobHandlers, identity: WorkerIdentity): Promise<JobConsumer> {
  const lock = lockMs();
  let quietUntil = 0;
  const backend = await openBackend((error) => {
    // BullMQ also says this of a job that was put back just as its lock was due. A real loss shows when the job ends.
    if (error.message.startsWith('could not renew lock')) return;
    // When the queue's server goes down, every connection and every retry has its own error.
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + QUIET_MS;
    identity.log(`The job queue had an error and keeps trying: ${error.message}`);
  });
  const closing = new AbortController();
  const stopping = closing.signal;
  setMaxListeners(0, stopping);

  function addBulk(name: JobName, jobs: { data: object; opts: object }[]): Promise<unknown> {
    const queue = backend.queue(name);
    return queue.addBulk(jobs.map((job) => ({ name, ...job }))).finally(() => queue.close());
  }

  function addChildren({ id, queueQualifiedName: queue }: Job, children: TrialsJob[]): Promise<unknown> {
    const opts = { ...RETRIES, parent: { id, queue }, ignoreDependencyOnFailure: true };
    return addBulk(
      'trials',
      children.map((data) => ({ data, opts })),
    );
  }

  /** Sets up a repeating job, and does so again whenever the queue's server has lost it. */
  async function keepRepeating(worker: JobWorker, name: JobName, every: number): Promise<void> {
    async function schedule(): Promise<void> {
      const queue = backend.queue(name);
      await queue.upsertJobScheduler(name, { every }, { name, data: {} }).finally(() => queue.close());
    }
    async function restore(): Promise<void> {
      const found = await (await worker.jobScheduler).getScheduler(name);
      if (!stopping.aborted && (found?.next ?? 0) < Date.now() - OVERDUE_MS) await schedule();
    }
    async function watch(): Promise<void> {
      // The worker itself reports a server that is down.
      while (await sleep(lock / 2, true, { signal: stopping }).catch(() => false)) await restore().catch(() => {});
    }
    await schedule();
    void watch();
  }

  const workers = await Promise.all(
    (Object.keys(JOBS) as JobName[]).map(async (name) => {
      const { concurrency, everyMs } = JOBS[name];
      function standAside(): Promise<void> {
        setTimeout(() => stopping.aborted || worker.resume(), STAND_ASIDE_MS).unref();
        return worker.pause(true);
      }
      const processor = processorFor(handlers[name], { ...identity, stopping, addChildren, standAside });
      const worker = backend.worker(name, processor, {
        concurrency,
        lockDuration: lock,
        lockRenewTime: lock / 4,
        stalledInterval: lock / 4,
        maxStalledCount: 10,
        runRetryDelay: Math.min(1000, lock / 4),
        removeOnComplete: { count: 0 },
        removeOnFail: { count: 100 },
      });
      await worker.waitUntilReady();
      if (everyMs) await keepRepeating(worker, name, everyMs);
      return worker;
    }),
  );

  return {
    add: (name, payloads) =>
      addBulk(
        name,
        payloads.map((data) => ({ data, opts: singleJob(data) })),
      ),
    async close(finishing) {
      const closed = Promise.all(workers.map((worker) => worker.close()));
      closing.abort(new RunStop('interrupted', 'Its worker was stopped.'));
      await finishing;
      await withinTime(closed, CLOSE_WITHIN_MS, 'The job queue').catch((error: Error) => identity.log(error.message));
      backend.close();
    },
  };
}
