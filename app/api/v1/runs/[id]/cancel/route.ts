import { apiRoute } from '@/app/_server/api-route';
import { cancelRun } from '@/services/runs/cancel-run';

export const POST = apiRoute<{ id: string }>(({ actor, params }) => cancelRun(actor, params.id));
