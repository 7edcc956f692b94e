import type { Actor } from '@/core/access/actor';
import type { Proposal } from '@/core/proposals/proposal';
import { createProposal, type ProposalRequest } from './create-proposal';
import { getProposal } from './get-proposal';
import { type PrepareOptions, prepareProposal } from './prepare-proposal';

/** Makes and tests a proposal from start to end in this process. `model` writes it in place of the benchmark's proposer. */
export async function propose(
  actor: Actor,
  request: ProposalRequest,
  options: PrepareOptions & { model?: string } = {},
): Promise<Proposal> {
  const { id } = await createProposal(actor, request, options.model);
  await prepareProposal(actor, id, options);
  return getProposal(actor, id);
}
