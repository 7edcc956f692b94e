import { apiRoute } from '@/app/_server/api-route';
import { optionalJsonBody } from '@/app/_server/json-body';
import { dispatchProposal } from '@/services/proposals/queue-proposal';
import { retestProposal } from '@/services/proposals/revise-proposal';

export const POST = apiRoute<{ id: string }>(async ({ actor, params, request }) =>
  dispatchProposal(actor, (await retestProposal(actor, params.id, await optionalJsonBody(request))).id),
);
