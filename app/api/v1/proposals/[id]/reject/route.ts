import { apiRoute } from '@/app/_server/api-route';
import { optionalJsonBody } from '@/app/_server/json-body';
import { rejectProposal } from '@/services/proposals/decide-proposal';

export const POST = apiRoute<{ id: string }>(async ({ actor, params, request }) => {
  const { reason } = await optionalJsonBody(request);
  return rejectProposal(actor, params.id, reason ?? undefined);
});
