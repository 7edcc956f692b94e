import { and, eq, sql } from 'drizzle-orm';
import { RunStop } from '@/core/benchmark/run-stop';
import { db } from '@/db/client';
import { proposals } from '@/db/schema/proposals';
import { LEASE_SECONDS } from '@/services/runs/settle-dead-runs';
import { updateProposal } from './proposal-rows';
import type { Budget } from './steps/budget';

const BEAT_MS = 1000;

export interface ProposalLease {
  /** Aborts once the proposal has been cancelled. */
  signal: AbortSignal;
  release(): Promise<void>;
}

/** Null if it is no longer being prepared, or another live process is at it. Its spend is saved with every beat. */
export async function leaseProposal(id: string, budget: Budget): Promise<ProposalLease | null> {
  const isFree = sql`coalesce(${proposals.heartbeat_at} < now() - make_interval(secs => ${LEASE_SECONDS}), true)`;
  const taken = await db()
    .update(proposals)
    .set({ heartbeat_at: sql`now()` })
    .where(and(eq(proposals.id, id), eq(proposals.status, 'preparing'), isFree))
    .returning({ id: proposals.id });
  if (taken.length === 0) return null;

  const controller = new AbortController();
  async function beat(): Promise<void> {
    const isWanted = await updateProposal(id, ['preparing'], { heartbeat_at: sql`now()`, ...budget.spent() });
    if (!isWanted) controller.abort(new RunStop('cancelled', 'The proposal was cancelled.'));
  }
  // A beat that fails is made up for by the next.
  const timer = setInterval(() => beat().catch(() => {}), BEAT_MS);
  return {
    signal: controller.signal,
    async release() {
      clearInterval(timer);
      await db()
        .update(proposals)
        .set({ heartbeat_at: null, stage_run_id: null, ...budget.spent() })
        .where(eq(proposals.id, id));
    },
  };
}
