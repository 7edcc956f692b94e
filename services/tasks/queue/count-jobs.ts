import { withinTime } from '@/core/within-time';
import { JOBS, type JobName } from './jobs';

const ANSWER_WITHIN_MS = 5000;

export interface JobCounts {
  queue: JobName;
  waiting: number;
  active: number;
  /** The last hundred are kept. */
  failed: number;
}

/** Throws if the queue does not answer. */
export async function countJobs(withinMs: number = ANSWER_WITHIN_MS): Promise<JobCounts[]> {
  const { openBackend } = await import('./backend');
  const backend = await openBackend(() => {}, withinMs);
  async function countEach(): Promise<JobCounts[]> {
    const counts: JobCounts[] = [];
    for (const name of Object.keys(JOBS) as JobName[]) {
      const queue = backend.queue(name);
      const found = await queue.getJobCounts('waiting', 'active', 'failed').finally(() => queue.close());
      counts.push({ queue: name, waiting: found.waiting ?? 0, active: found.active ?? 0, failed: found.failed ?? 0 });
    }
    return counts;
  }
  return withinTime(countEach(), withinMs, 'The job queue').finally(() => backend.close());
}
