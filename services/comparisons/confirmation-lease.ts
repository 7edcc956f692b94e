import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, not, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import type { ConfirmationStop } from '@/core/comparison/comparison';
import { db } from '@/db/client';
import { comparisons } from '@/db/schema/comparisons';
import { beatMs, keepBeating } from '@/services/tasks/heartbeat';
import { IS_CONFIRMING, isPair, type PairIds } from './comparison-rows';

export interface ConfirmationLease {
  /** False if another process has taken over. */
  save(changes: PgUpdateSetSource<typeof comparisons>): Promise<boolean>;
  release(stop: ConfirmationStop | null): Promise<void>;
}

/** Waits its turn, so that two callers never pay for the same trials. Null if `signal` aborts first. */
export async function leaseConfirmation(pair: PairIds, signal?: AbortSignal): Promise<ConfirmationLease | null> {
  const executor = randomUUID();
  const update = async (
    changes: PgUpdateSetSource<typeof comparisons>,
    when = eq(comparisons.executor, executor),
  ): Promise<boolean> => {
    const rows = await db()
      .update(comparisons)
      .set(changes)
      .where(and(isPair(pair), when))
      .returning({ id: comparisons.candidate_id });
    return rows.length > 0;
  };

  await db().insert(comparisons).values(pair).onConflictDoNothing();
  while (!(await update({ executor, heartbeat_at: sql`now()` }, not(IS_CONFIRMING)))) {
    if (signal?.aborted) return null;
    await sleep(beatMs());
  }
  const stopBeating = keepBeating(() => update({ heartbeat_at: sql`now()` }));
  return {
    save: (changes) => update(changes),
    async release(stop) {
      stopBeating();
      await update({ executor: null, heartbeat_at: null, stop });
    },
  };
}
