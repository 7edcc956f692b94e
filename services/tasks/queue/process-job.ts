import { DelayedError, type Job, type Processor, WaitingChildrenError, WaitingError } from 'bullmq';
import { timeJob } from '@/adapters/metrics/job-metrics';
import { isDatabaseDown } from '@/core/database-errors';
import { messageOf } from '@/core/errors';
import { excerpt, storableText } from '@/core/text';
import type { JobContext, JobHandler, TrialsJob } from './jobs';

const OUTAGE_DELAY_MS = 1000;

export interface WorkerIdentity {
  id: string;
  /** Whether some worker is up that is none of these. */
  hasOthers(ids: string[]): Promise<boolean>;
  log(message: string, fields?: { job: string }): void;
}

interface Consumer extends WorkerIdentity {
  stopping: AbortSignal;
  addChildren(parent: Job, children: TrialsJob[]): Promise<unknown>;
  /** Takes no job of this kind for a moment, so that one which is put back goes to another worker. */
  standAside(): Promise<void>;
}

/** Only a run's job has children. False if it has none that are unfinished. */
async function waitsForChildren(job: Job): Promise<boolean> {
  return job.name === 'run' && job.moveToWaitingChildren(job.token ?? '');
}

/** Runs a handler, and moves its job as the handler has asked. BullMQ is told of a move by the error that is thrown. */
export function processorFor(handler: JobHandler<never>, consumer: Consumer): Processor {
  const { id, stopping, log } = consumer;

  async function work(job: Job): Promise<'done' | 'again'> {
    // The workers that could not serve the job are stored beside its payload.
    const { declined = [], ...payload }: { declined?: string[] } = job.data;
    if (declined.includes(id) && (await consumer.hasOthers(declined))) {
      await consumer.standAside();
      return 'again';
    }
    let next: { data: object; children?: TrialsJob[] } | undefined;
    const context: JobContext<object> = {
      worker: id,
      signal: stopping,
      hasStalled: job.stalledCounter > 0,
      continueWith(changed, children) {
        next = { data: { ...changed, declined }, children };
      },
      async decline(reason, changed = payload) {
        if (!(await consumer.hasOthers([...declined, id]))) return false;
        log(`This worker cannot serve a job: ${messageOf(reason)}`, { job: job.name });
        next = { data: { ...changed, declined: [...declined, id] } };
        return true;
      },
    };
    await timeJob(job.name, stopping, async () => {
      await handler(payload as never, context as JobContext<never>);
      if (!next) stopping.throwIfAborted();
    });
    if (!next) return 'done';
    if (next.children) await consumer.addChildren(job, next.children);
    await job.updateData(next.data);
    return 'again';
  }

  return async (job: Job, token?: string) => {
    // A parent whose worker died just after adding its children has yet to wait for them.
    if (await waitsForChildren(job)) throw new WaitingChildrenError();
    try {
      if (!stopping.aborted && (await work(job)) === 'done') return;
    } catch (error) {
      if (isDatabaseDown(error)) {
        await job.moveToDelayed(Date.now() + OUTAGE_DELAY_MS, token);
        throw new DelayedError();
      }
      if (!stopping.aborted) {
        // On Postgres a NUL in the message or the stack cannot be saved, which would leave the job active for ever.
        const message = storableText(excerpt(messageOf(error), 2000));
        log(`The job ${job.name} failed: ${message}`);
        throw new Error(message);
      }
    }
    if (await waitsForChildren(job)) throw new WaitingChildrenError();
    await job.moveToWait(token);
    throw new WaitingError();
  };
}
