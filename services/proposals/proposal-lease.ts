import { randomUUID } from 'node:crypto';
import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import { RunStop } from '@/core/benchmark/run-stop';
import { db } from '@/db/client';
import { proposals } from '@/db/schema/proposals';
import { isBeating, keepBeating } from '@/services/tasks/heartbeat';
import type { Budget } from './steps/budget';

export const IS_FREE: SQL<boolean> = sql`not ${isBeating(proposals.heartbeat_at)}`;

type Changes = PgUpdateSetSource<typeof proposals>;

export interface ProposalLease {
  /** Aborts once the proposal has been cancelled, or another process has taken it over. */
  signal: AbortSignal;
  /** Saves nothing after that. */
  save(changes: Changes): Promise<void>;
  release(): Promise<void>;
}

/** Null if it is no longer being prepared, or another live process is at it. Its spend is saved with every beat. */
export async function leaseProposal(id: string, budget: Budget): Promise<ProposalLease | null> {
  const executor = randomUUID();
  const [isOwn, isPreparing] = [eq(proposals.executor, executor), eq(proposals.status, 'preparing')];
  async function update(changes: Changes, ...conditions: SQL[]): Promise<boolean> {
    const { count } = await db()
      .update(proposals)
      .set(changes)
      .where(and(eq(proposals.id, id), ...conditions));
    return count > 0;
  }
  if (!(await update({ executor, heartbeat_at: sql`now()` }, isPreparing, IS_FREE))) return null;

  const controller = new AbortController();
  async function save(changes: Changes): Promise<void> {
    if (!(await update({ ...changes, heartbeat_at: sql`now()`, ...budget.spent() }, isPreparing, isOwn)))
      controller.abort(new RunStop('cancelled', 'The proposal was cancelled.'));
  }
  const stopBeating = keepBeating(() => save({}));
  return {
    signal: controller.signal,
    save,
    async release() {
      stopBeating();
      await update({ executor: null, heartbeat_at: null, stage_run_id: null, ...budget.spent() }, isOwn);
    },
  };
}
