import { apiRoute } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/json-body';
import { rejectProposal } from '@/services/proposals/decide-proposal';

export const POST = apiRoute<{ id: string }>(async ({ actor, params, request }) => {
  const hasBody = request.headers.has('transfer-encoding') || Number(request.headers.get('content-length')) > 0;
  const { reason } = hasBody ? await jsonBody(request) : {};
  return rejectProposal(actor, params.id, reason ?? undefined);
});
