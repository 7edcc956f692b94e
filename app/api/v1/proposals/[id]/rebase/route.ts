import { apiRoute } from '@/app/_server/api-route';
import { dispatchProposal } from '@/services/proposals/queue-proposal';
import { rebaseProposal } from '@/services/proposals/revise-proposal';

export const POST = apiRoute<{ id: string }>(async ({ actor, params }) =>
  dispatchProposal(actor, (await rebaseProposal(actor, params.id)).id),
);
