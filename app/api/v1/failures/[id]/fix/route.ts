import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { dispatchProposal } from '@/services/proposals/queue-proposal';
import { proposeFromCaptures } from '@/services/traffic/propose-from-captures';

export const POST = apiRoute<{ id: string }>(async ({ actor, params, request }) => {
  const { id } = await proposeFromCaptures(actor, params.id, await jsonBody(request));
  return dispatchProposal(actor, id);
});
