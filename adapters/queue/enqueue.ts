import { setTimeout as delay } from 'node:timers/promises';
import { SkillgaugeError } from '@/core/errors';
import type { JobName, JobPayloads } from './jobs';

const ANSWER_WITHIN_MS = 10_000;

/**
 * Hands a job to the workers; it waits in the queue if none is running. The same job is not added again while it waits
 * or runs. Jobs are rare and long, so each call connects anew and leaves nothing open.
 */
export async function enqueue<Name extends JobName>(name: Name, payload: JobPayloads[Name]): Promise<void> {
  const { openBackend } = await import('./backend');
  // The call itself rejects with any error that matters.
  const backend = await openBackend(() => {});
  const queue = backend.queue(name);
  try {
    const added = queue.add(name, payload, {
      attempts: 3,
      backoff: { type: 'exponential', delay: 2000 },
      deduplication: { id: JSON.stringify(payload) },
    });
    if (!(await Promise.race([added, delay(ANSWER_WITHIN_MS, null, { ref: false })]))) {
      throw new SkillgaugeError('unavailable', 'The job queue does not answer.');
    }
  } finally {
    await queue.close().finally(() => backend.close());
  }
}
