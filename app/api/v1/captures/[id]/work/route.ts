import { apiRoute } from '@/app/_server/api-route';
import { getTrialWork } from '@/services/captures/get-trial-work';

export const GET = apiRoute<{ id: string }>(({ actor, params }) => getTrialWork(actor, params.id));
