import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { proposeFromCaptures } from '@/services/proposals/from-captures/propose-from-captures';
import { dispatchProposal } from '@/services/proposals/queue-proposal';

export const POST = apiRoute<{ id: string }>(async ({ actor, params, request }) => {
  const { id } = await proposeFromCaptures(actor, params.id, await jsonBody(request));
  return dispatchProposal(actor, id);
});
