import { setMaxListeners } from 'node:events';
import { type Job, type Processor, WaitingError } from 'bullmq';
import { messageOf } from '@/core/errors';
import { excerpt, storableText } from '@/core/text';
import { openBackend } from './backend';
import { JOBS, type JobHandler, type JobHandlers, type JobName } from './jobs';

const QUIET_MS = 30_000;

export interface ConsumeOptions {
  log(message: string): void;
  /** How long a job's worker may be silent before another takes the job over. */
  lockMs?: number;
}

function processorFor(handler: JobHandler<never>, signal: AbortSignal, log: ConsumeOptions['log']): Processor {
  return async (job: Job, token?: string) => {
    try {
      await handler(job.data as never, { signal });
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
  { log, lockMs = 15_000 }: ConsumeOptions,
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
      if (everyMs) {
        const queue = backend.queue(name);
        await queue.upsertJobScheduler(name, { every: everyMs }, { name, data: {} }).finally(() => queue.close());
      }
      const worker = backend.worker(name, processorFor(handlers[name], stopping.signal, log), {
        concurrency,
        lockDuration: lockMs,
        stalledInterval: lockMs / 3,
        maxStalledCount: 10,
        runRetryDelay: 1000,
        removeOnComplete: { count: 0 },
        removeOnFail: { count: 100 },
      });
      await worker.waitUntilReady();
      return worker;
    }),
  );

  return {
    async close() {
      const closed = Promise.all(workers.map((worker) => worker.close()));
      stopping.abort();
      await closed.finally(() => backend.close());
    },
  };
}
