import { and, eq, isNull, sql } from 'drizzle-orm';
import { enqueue } from '@/adapters/queue/enqueue';
import type { Actor } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import type { Proposal } from '@/core/improvement/proposal';
import { db } from '@/db/client';
import { proposals } from '@/db/schema/proposals';
import { workerTurn } from '@/services/runs/worker-turn';
import { proposeFromRun } from '@/services/traffic/propose-from-run';
import type { ProposalRequest } from './create-proposal';
import { getProposal } from './get-proposal';
import { prepareProposal } from './prepare-proposal';
import { updateProposal } from './proposal-rows';

/** If the queue cannot be reached the proposal fails, so that it does not start after its caller was told otherwise. */
export async function dispatchProposal(actor: Actor, id: string): Promise<Proposal> {
  await enqueue('propose', { proposal_id: id }).catch(async (error: unknown) => {
    await updateProposal(id, ['preparing'], { status: 'failed', stage: null, reason: messageOf(error) });
    throw error;
  });
  return getProposal(actor, id);
}

/** Has the workers make and test a proposal. */
export async function queueProposal(actor: Actor, request: ProposalRequest): Promise<Proposal> {
  return dispatchProposal(actor, (await proposeFromRun(actor, request)).id);
}

/** Offers the workers those that still wait, since a job can be lost. A new one may be about to start in a command. */
export async function redispatchProposals(): Promise<void> {
  const isOld = sql`${proposals.created_at} < now() - interval '1 minute'`;
  const waiting = and(eq(proposals.status, 'preparing'), isNull(proposals.heartbeat_at), isOld);
  for (const { id } of await db().select({ id: proposals.id }).from(proposals).where(waiting))
    await enqueue('propose', { proposal_id: id });
}

/** A worker's turn at it. When `shutdown` aborts, it goes back to the queue with the edit that it has. */
export async function workQueuedProposal(actor: Actor, id: string, shutdown: AbortSignal): Promise<void> {
  await workerTurn(shutdown, (signal) => prepareProposal(actor, id, { signal }));
}
