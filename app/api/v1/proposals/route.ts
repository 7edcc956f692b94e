import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import type { ProposalRequest } from '@/services/proposals/create-proposal';
import { listProposals } from '@/services/proposals/list-proposals';
import { queueProposal } from '@/services/proposals/queue-proposal';

export const GET = apiRoute(({ actor, query }) => listProposals(actor, query));

export const POST = apiRoute(async ({ actor, request }) =>
  queueProposal(actor, (await jsonBody(request)) as ProposalRequest),
);
