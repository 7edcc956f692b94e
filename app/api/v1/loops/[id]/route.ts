import { apiRoute } from '@/app/_server/api-route';
import { getLoop } from '@/services/loops/get-loop';

export const GET = apiRoute<{ id: string }>(({ actor, params }) => getLoop(actor, params.id));
