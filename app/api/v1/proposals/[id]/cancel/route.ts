import { apiRoute } from '@/app/_server/api-route';
import { cancelProposal } from '@/services/proposals/decide-proposal';

export const POST = apiRoute<{ id: string }>(({ actor, params }) => cancelProposal(actor, params.id));
