import type { JobsOptions } from 'bullmq';
import { log } from '@/adapters/log';
import { messageOf } from '@/core/errors';
import { withinTime } from '@/core/within-time';
import type { JobName, JobPayloads } from './jobs';

const ANSWER_WITHIN_MS = 2000;

export const RETRIES: JobsOptions = { attempts: 3, backoff: { type: 'exponential', delay: 2000 } };

/** The queue drops such a job while it has an unfinished one that began with the same payload. */
export function singleJob(payload: object): JobsOptions {
  return { ...RETRIES, deduplication: { id: JSON.stringify(payload) } };
}

/** Jobs are rare and long, so each connects anew and leaves nothing open. */
async function addJob<Name extends JobName>(name: Name, payload: JobPayloads[Name]): Promise<void> {
  const { openBackend } = await import('./backend');
  // The call itself rejects with any error that matters.
  const backend = await openBackend(() => {}, ANSWER_WITHIN_MS);
  const queue = backend.queue(name);
  try {
    const added = queue.add(name, payload, singleJob(payload));
    await withinTime(added, ANSWER_WITHIN_MS, 'The job queue');
  } finally {
    await withinTime(queue.close(), ANSWER_WITHIN_MS, 'The job queue').finally(() => backend.close());
  }
}

/**
 * Hands a job to the workers; it waits in the queue if none is running. The same job is not added again while it waits
 * or runs. It never rejects: the work is in Postgres already, from where the workers' sweep adds whatever has no job.
 */
export async function enqueue<Name extends JobName>(name: Name, payload: JobPayloads[Name]): Promise<void> {
  await addJob(name, payload).catch((error: unknown) =>
    log.warn(`The work is saved, and may start late. ${messageOf(error)}`, { job: name }),
  );
}
