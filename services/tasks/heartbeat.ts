import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { lockMs } from '@/adapters/env';
import { backoffMs } from '@/core/models/retry-delay';

const RETRY_FOR_MS = 60_000;

/** Whether the process that wrote this heartbeat still counts as alive. False where there has been none. */
export function isBeating(heartbeat: SQLWrapper): SQL<boolean> {
  return sql`coalesce(${heartbeat} > now() - make_interval(secs => ${lockMs() / 1000}), false)`;
}

export function beatMs(): number {
  return Math.min(1000, lockMs() / 8);
}

/** Calls `beat` about once a second until the returned function is called. One that fails is made up for by the next. */
export function keepBeating(beat: () => Promise<unknown>): () => void {
  let isUnderWay = false;
  const timer = setInterval(async () => {
    if (isUnderWay) return;
    isUnderWay = true;
    await beat().catch(() => {});
    isUnderWay = false;
  }, beatMs());
  return () => clearInterval(timer);
}

/** For a query that must get past a restart of the database, such as one that stores results which are paid for. */
export async function retryForAMinute<T>(query: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + RETRY_FOR_MS;
  for (let attempt = 0; ; attempt++) {
    try {
      return await query();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(backoffMs(Math.min(attempt, 2), Math.random()));
    }
  }
}

/** Aborts with either signal. Every call under way listens to it, however many there are. */
export function eitherSignal(own: AbortSignal, given: AbortSignal | undefined): AbortSignal {
  const signal = AbortSignal.any(given ? [own, given] : [own]);
  setMaxListeners(0, signal);
  return signal;
}
