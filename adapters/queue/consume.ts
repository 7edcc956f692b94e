import { setMaxListeners } from 'node:events';
import { type Job, type Processor, WaitingError } from 'bullmq';
import { timeJob } from '@/adapters/metrics/job-metrics';
import { messageOf } from '@/core/errors';
import { excerpt, storableText } from '@/core/text';
import { withinTime } from '@/core/within-time';
import { openBackend } from './backend';
import { JOBS, type JobHandler, type JobHandlers, type JobName } from './jobs';
import { keepRepeating } from './keep-repeating';

const QUIET_MS = 30_000;

/** BullMQ's own close waits for ever on a server that is down. A job that is left so goes to another worker. */
const CLOSE_WITHIN_MS = 2500;

/** A worker that has declined a job takes no other of its kind for this long, so that the job goes to another. */
const REST_MS = 2000;

export interface ConsumeOptions {
  log(message: string): void;
  /** How long a job's worker may be silent before another takes the job over. */
  lockMs?: number;
  /** Given who has declined a job so far. Null takes the job; a new such list puts it back on the queue. */
  decline?(name: JobName, payload: never, declined: string[]): Promise<string[] | null>;
}

interface Turn extends ConsumeOptions {
  signal: AbortSignal;
  rest(): Promise<void>;
}

function processorFor(handler: JobHandler<never>, { signal, log, decline, rest }: Turn): Processor {
  return async (job: Job, token?: string) => {
    const { declined: before = [], ...payload } = job.data;
    const declined = await decline?.(job.name as JobName, payload as never, before);
    if (declined) {
      await Promise.all([rest(), job.updateData({ ...payload, declined })]);
      await job.moveToWait(token);
      throw new WaitingError();
    }
    try {
      await timeJob(job.name, signal, () => handler(payload as never, { signal }));
    } catch (error) {
      if (signal.aborted) {
        await job.moveToWait(token);
        throw new WaitingError();
      }
      // On Postgres a NUL in the message or the stack cannot be saved, which would leave the job active for ever.
      const message = storableText(excerpt(messageOf(error), 2000));
      log(`The job ${job.name} failed: ${message}`);
      throw new Error(message);
    }
  };
}

/** Works through every queue until it is closed. */
export async function consumeJobs(
  handlers: JobHandlers,
  { log, decline, lockMs = 15_000 }: ConsumeOptions,
): Promise<{ close(): Promise<void> }> {
  let quietUntil = 0;
  const backend = await openBackend((error) => {
    // When the queue's server goes down, every connection and every retry has its own error.
    if (Date.now() < quietUntil) return;
    quietUntil = Date.now() + QUIET_MS;
    log(`The job queue had an error and keeps trying: ${error.message}`);
  });
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);

  const workers = await Promise.all(
    (Object.keys(JOBS) as JobName[]).map(async (name) => {
      const { concurrency, everyMs } = JOBS[name];
      const { signal } = stopping;
      function rest(): Promise<void> {
        setTimeout(() => signal.aborted || worker.resume(), REST_MS).unref();
        return worker.pause(true);
      }
      const worker = backend.worker(name, processorFor(handlers[name], { signal, log, decline, rest }), {
        concurrency,
        lockDuration: lockMs,
        stalledInterval: lockMs / 3,
        maxStalledCount: 10,
        runRetryDelay: 1000,
        removeOnComplete: { count: 0 },
        removeOnFail: { count: 100 },
      });
      await worker.waitUntilReady();
      if (everyMs) await keepRepeating(backend, worker, { name, everyMs, checkMs: lockMs / 3 }, signal);
      return worker;
    }),
  );

  return {
    async close() {
      const closed = Promise.all(workers.map((worker) => worker.close()));
      stopping.abort();
      await withinTime(closed, CLOSE_WITHIN_MS, 'The job queue').catch((error: Error) => log(error.message));
      backend.close();
    },
  };
}
