import { and, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { parseInput } from '@/core/parse-input';
import type { Proposal } from '@/core/proposals/proposal';
import { db } from '@/db/client';
import { proposals } from '@/db/schema/proposals';
import { isPaused } from '@/services/tasks/paused';
import { enqueue } from '@/services/tasks/queue/enqueue';
import { awaitsWorker } from '@/services/tasks/take-task';
import { type ProposalRequest, proposalRequestSchema } from './create-proposal';
import { proposeFix } from './from-captures/fix-source';
import { getProposal } from './get-proposal';
import { prepareProposal } from './prepare-proposal';
import { updateProposal } from './proposal-rows';

export async function dispatchProposal(actor: Actor, id: string): Promise<Proposal> {
  await updateProposal(id, ['preparing'], { for_workers: true });
  await enqueue('propose', { proposal_id: id });
  return getProposal(actor, id);
}

/** Has the workers make and test a proposal. */
export async function queueProposal(actor: Actor, request: ProposalRequest): Promise<Proposal> {
  return dispatchProposal(actor, (await proposeFix(actor, parseInput(proposalRequestSchema, request))).id);
}

export function queuedProposals(): Promise<{ proposal_id: string }[]> {
  const waiting = and(eq(proposals.status, 'preparing'), awaitsWorker(proposals, 'proposal'));
  return db().select({ proposal_id: proposals.id }).from(proposals).where(waiting);
}

/** The `propose` job. When `shutdown` aborts, the proposal goes back to the queue and keeps its finished steps. */
export async function workQueuedProposal(actor: Actor, id: string, shutdown: AbortSignal): Promise<void> {
  if (!(await isPaused('proposal', id))) await prepareProposal(actor, id, { signal: shutdown });
}
