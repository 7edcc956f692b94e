import { apiRoute } from '@/app/_server/api-route';
import { optionalJsonBody } from '@/app/_server/json-body';
import { dispatchProposal } from '@/services/proposals/queue-proposal';
import { rebaseProposal } from '@/services/proposals/revise-proposal';

export const POST = apiRoute<{ id: string }>(async ({ actor, params, request }) =>
  dispatchProposal(actor, (await rebaseProposal(actor, params.id, await optionalJsonBody(request))).id),
);
