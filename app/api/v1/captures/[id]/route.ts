import { apiRoute } from '@/app/_server/api-route';
import { getCapture } from '@/services/captures/get-capture';

export const GET = apiRoute<{ id: string }>(({ actor, params }) => getCapture(actor, params.id));
