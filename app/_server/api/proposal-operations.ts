import { z } from 'zod';
import { jsonBody, optionalJsonBody } from '@/app/_server/request-body';
import { SkillgaugeError } from '@/core/errors';
import { getLoop, loopQuerySchema, pageLoops } from '@/services/loops/get-loop';
import { cancelLoop, type QueueLoopInput, queueLoop, queueLoopSchema, resumeLoop } from '@/services/loops/queue-loop';
import { type ProposalRequest, proposalRequestSchema } from '@/services/proposals/create-proposal';
import { approvalSchema, approveProposal, cancelProposal, rejectProposal } from '@/services/proposals/decide-proposal';
import { getProposal } from '@/services/proposals/get-proposal';
import { listProposals, proposalQuerySchema } from '@/services/proposals/list-proposals';
import { dispatchProposal, queueProposal } from '@/services/proposals/queue-proposal';
import { rebaseProposal, retestProposal, retestSchema } from '@/services/proposals/revise-proposal';
import { type Operation, operation } from './operation';
import { loop, loopSummary, proposal, proposalSummary } from './run-answers';
import { pageOf } from './shapes';

export const PROPOSAL_OPERATIONS: Operation[] = [
  operation('get', '/api/v1/proposals', {
    id: 'listProposals',
    summary: 'Proposals, newest first',
    answer: pageOf(proposalSummary),
    query: proposalQuerySchema,
    handler: ({ actor, query }) => listProposals(actor, query),
  }),
  operation('post', '/api/v1/proposals', {
    id: 'queueProposal',
    summary: 'Have a worker write and test a fix from a run',
    answer: proposal,
    body: proposalRequestSchema,
    handler: async ({ actor, request }) => queueProposal(actor, (await jsonBody(request)) as ProposalRequest),
  }),
  operation('get', '/api/v1/proposals/{id}', {
    id: 'getProposal',
    summary: 'One proposal in full',
    answer: proposal,
    handler: ({ actor, params }) => getProposal(actor, params.id),
  }),
  operation('get', '/api/v1/proposals/{id}/patch', {
    id: 'getProposalPatch',
    summary: "A proposal's edit as a patch file",
    returns: 'A patch for `patch -p1` in the folder of the skill',
    media: 'text/x-diff',
    handler: async ({ actor, params }) => {
      const { id, skill, diff } = await getProposal(actor, params.id);
      if (diff === '') throw new SkillgaugeError('not_found', 'This proposal has no edit that could be applied.');
      const name = `${skill.replace(/[^\w-]+/g, '-')}-${id.slice(0, 8)}.patch`;
      const headers = {
        'content-type': 'text/x-diff; charset=utf-8',
        'content-disposition': `attachment; filename="${name}"`,
      };
      return new Response(diff, { headers });
    },
  }),
  operation('post', '/api/v1/proposals/{id}/approve', {
    id: 'approveProposal',
    summary: 'Approve a proposal, which writes its files or commits them to a branch; 409 unless it is pending',
    answer: proposal,
    body: approvalSchema,
    handler: async ({ actor, params, request }) => approveProposal(actor, params.id, await optionalJsonBody(request)),
  }),
  operation('post', '/api/v1/proposals/{id}/reject', {
    id: 'rejectProposal',
    summary: 'Reject a proposal',
    answer: proposal,
    body: z.object({ reason: z.string().optional() }),
    handler: async ({ actor, params, request }) => {
      const { reason } = await optionalJsonBody(request);
      return rejectProposal(actor, params.id, reason ?? undefined);
    },
  }),
  operation('post', '/api/v1/proposals/{id}/rebase', {
    id: 'rebaseProposal',
    summary: 'Test a stale proposal on the current version, as a new one; 409 if they conflict',
    answer: proposal,
    body: retestSchema,
    handler: async ({ actor, params, request }) =>
      dispatchProposal(actor, (await rebaseProposal(actor, params.id, await optionalJsonBody(request))).id),
  }),
  operation('post', '/api/v1/proposals/{id}/retest', {
    id: 'retestProposal',
    summary: "Test a proposal's edit again, as a new one, without asking the proposer",
    answer: proposal,
    body: retestSchema,
    handler: async ({ actor, params, request }) =>
      dispatchProposal(actor, (await retestProposal(actor, params.id, await optionalJsonBody(request))).id),
  }),
  operation('post', '/api/v1/proposals/{id}/cancel', {
    id: 'cancelProposal',
    summary: 'Stop a proposal that is being prepared',
    answer: proposal,
    handler: ({ actor, params }) => cancelProposal(actor, params.id),
  }),
  operation('get', '/api/v1/loops', {
    id: 'listLoops',
    summary: 'Loops, newest first',
    answer: pageOf(loopSummary),
    query: loopQuerySchema,
    handler: ({ actor, query }) => pageLoops(actor, query),
  }),
  operation('post', '/api/v1/loops', {
    id: 'startLoop',
    summary: 'Start a loop',
    answer: loop,
    body: queueLoopSchema,
    handler: async ({ actor, request }) => queueLoop(actor, (await jsonBody(request)) as QueueLoopInput),
  }),
  operation('get', '/api/v1/loops/{id}', {
    id: 'getLoop',
    summary: 'One loop, with its candidates and proposal',
    answer: loop,
    handler: ({ actor, params }) => getLoop(actor, params.id),
  }),
  operation('post', '/api/v1/loops/{id}/cancel', {
    id: 'cancelLoop',
    summary: 'Stop a loop',
    answer: loop,
    handler: ({ actor, params }) => cancelLoop(actor, params.id),
  }),
  operation('post', '/api/v1/loops/{id}/resume', {
    id: 'resumeLoop',
    summary: 'Resume a loop that was interrupted',
    answer: loop,
    handler: ({ actor, params }) => resumeLoop(actor, params.id),
  }),
];
