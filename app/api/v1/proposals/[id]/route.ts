import { apiRoute } from '@/app/_server/api-route';
import { getProposal } from '@/services/proposals/get-proposal';

export const GET = apiRoute<{ id: string }>(({ actor, params }) => getProposal(actor, params.id));
