import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs } from '@/core/models/retry-delay';

export const PATIENCE_MS: number = 60_000;

/** The backoff stops growing at 2 s, well within the lease that starts again with the database. */
const LONGEST_STEP = 2;

/** Tries again for a minute. A run's results are paid for, so they outwait a restart of the database. */
export async function outwait<T>(query: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let attempt = 0; ; attempt++) {
    try {
      return await query();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(backoffMs(Math.min(attempt, LONGEST_STEP), Math.random()));
    }
  }
}
