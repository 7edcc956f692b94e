import { apiRoute } from '@/app/_server/api-route';
import { approveProposal } from '@/services/proposals/decide-proposal';

export const POST = apiRoute<{ id: string }>(({ actor, params }) => approveProposal(actor, params.id));
