import { enqueue } from '@/adapters/queue/enqueue';
import type { Actor } from '@/core/access/actor';
import { messageOf } from '@/core/errors';
import type { Proposal } from '@/core/improvement/proposal';
import { workerTurn } from '@/services/runs/worker-turn';
import { createProposal, type ProposalRequest } from './create-proposal';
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
  return dispatchProposal(actor, (await createProposal(actor, request)).id);
}

/** A worker's turn at it. When `shutdown` aborts, it goes back to the queue with the edit that it has. */
export async function workQueuedProposal(actor: Actor, id: string, shutdown: AbortSignal): Promise<void> {
  await workerTurn(shutdown, (signal) => prepareProposal(actor, id, { signal }));
}
