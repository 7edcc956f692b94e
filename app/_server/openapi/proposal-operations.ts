import { z } from 'zod';
import { loopQuerySchema } from '@/services/loops/get-loop';
import { queueLoopSchema } from '@/services/loops/queue-loop';
import { proposalRequestSchema } from '@/services/proposals/create-proposal';
import { proposalQuerySchema } from '@/services/proposals/list-proposals';
import { retestSchema } from '@/services/proposals/revise-proposal';
import type { Operation } from './operation';
import { loop, loopSummary, proposal, proposalSummary } from './run-answers';
import { pageOf } from './shapes';

export const PROPOSAL_OPERATIONS: Operation[] = [
  {
    id: 'listProposals',
    method: 'get',
    path: '/api/v1/proposals',
    summary: 'Proposals, newest first',
    answer: pageOf(proposalSummary),
    query: proposalQuerySchema,
  },
  {
    id: 'queueProposal',
    method: 'post',
    path: '/api/v1/proposals',
    summary: 'Have a worker write and test a fix from a run',
    answer: proposal,
    body: proposalRequestSchema,
  },
  {
    id: 'getProposal',
    method: 'get',
    path: '/api/v1/proposals/{id}',
    summary: 'One proposal in full',
    answer: proposal,
  },
  {
    id: 'getProposalPatch',
    method: 'get',
    path: '/api/v1/proposals/{id}/patch',
    summary: "A proposal's edit as a patch file",
    returns: 'A patch for `patch -p1` in the folder of the skill',
    media: 'text/x-diff',
  },
  {
    id: 'approveProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/approve',
    summary: 'Approve a proposal, which writes SKILL.md; 409 unless it is pending',
    answer: proposal,
  },
  {
    id: 'rejectProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/reject',
    summary: 'Reject a proposal',
    answer: proposal,
    body: z.object({ reason: z.string().optional() }),
  },
  {
    id: 'rebaseProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/rebase',
    summary: 'Test a stale proposal on the current version, as a new one; 409 if they conflict',
    answer: proposal,
    body: retestSchema,
  },
  {
    id: 'retestProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/retest',
    summary: "Test a proposal's edit again, as a new one, without asking the proposer",
    answer: proposal,
    body: retestSchema,
  },
  {
    id: 'cancelProposal',
    method: 'post',
    path: '/api/v1/proposals/{id}/cancel',
    summary: 'Stop a proposal that is being prepared',
    answer: proposal,
  },
  {
    id: 'listLoops',
    method: 'get',
    path: '/api/v1/loops',
    summary: 'Loops, newest first',
    answer: pageOf(loopSummary),
    query: loopQuerySchema,
  },
  {
    id: 'startLoop',
    method: 'post',
    path: '/api/v1/loops',
    summary: 'Start a loop',
    answer: loop,
    body: queueLoopSchema,
  },
  {
    id: 'getLoop',
    method: 'get',
    path: '/api/v1/loops/{id}',
    summary: 'One loop, with its candidates and proposal',
    answer: loop,
  },
  { id: 'cancelLoop', method: 'post', path: '/api/v1/loops/{id}/cancel', summary: 'Stop a loop', answer: loop },
  {
    id: 'resumeLoop',
    method: 'post',
    path: '/api/v1/loops/{id}/resume',
    summary: 'Take up a loop that was broken off',
    answer: loop,
  },
];
