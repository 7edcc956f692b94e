import { log } from '@/adapters/log';
import { measure } from './measure';

/** Counts and times a job. One that rejects once `stopping` has aborted goes back on the queue, and has not failed. */
export async function timeJob<Result>(
  queue: string,
  stopping: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  const start = performance.now();
  let outcome = 'done';
  try {
    return await work();
  } catch (error) {
    outcome = stopping.aborted ? 'handed_back' : 'failed';
    throw error;
  } finally {
    const duration_ms = Math.round(performance.now() - start);
    measure('jobs_total', { queue, outcome });
    measure('job_seconds', { queue }, duration_ms / 1000);
    log.debug('A job ended.', { queue, outcome, duration_ms });
  }
}
