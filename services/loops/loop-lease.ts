import { randomUUID } from 'node:crypto';
import { and, eq, ne, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import { RunStop } from '@/core/benchmark/run-stop';
import { type Database, db, type Transaction } from '@/db/client';
import { type LoopRow, loops } from '@/db/schema/loops';
import { keepBeating } from '@/services/tasks/heartbeat';
import { IS_FREE } from './loop-rows';

export interface LoopLease {
  /** As it stood when the lease was taken. */
  row: LoopRow;
  /** Aborts on a cancel, or if the lease is lost. */
  signal: AbortSignal;
  /** Throws a `RunStop` if another process has the loop by now. */
  save(changes: PgUpdateSetSource<typeof loops>, within?: Transaction): Promise<void>;
  release(): Promise<void>;
}

/** Null if the loop has finished, or a live process is at it. */
export async function leaseLoop(id: string): Promise<LoopLease | null> {
  const executor = randomUUID();
  const [row] = await db()
    .update(loops)
    .set({ executor, heartbeat_at: sql`now()`, state: 'open', message: null })
    .where(and(eq(loops.id, id), ne(loops.state, 'finished'), IS_FREE))
    .returning();
  if (!row) return null;

  const own = and(eq(loops.id, id), eq(loops.executor, executor));
  const controller = new AbortController();
  async function save(changes: PgUpdateSetSource<typeof loops>, within: Database | Transaction = db()): Promise<void> {
    const [held] = await within
      .update(loops)
      .set({ ...changes, heartbeat_at: sql`now()` })
      .where(own)
      .returning({ cancel_requested: loops.cancel_requested });
    if (held?.cancel_requested) controller.abort(new RunStop('cancelled', 'The loop was cancelled.'));
    if (held) return;
    const lost = new RunStop('interrupted', 'Another process has taken the loop over.');
    controller.abort(lost);
    throw lost;
  }

  await save({});
  const stopBeating = keepBeating(() => save({}));
  return {
    row,
    signal: controller.signal,
    save,
    async release() {
      stopBeating();
      await db().update(loops).set({ executor: null }).where(own);
    },
  };
}
