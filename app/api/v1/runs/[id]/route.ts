import { apiRoute } from '@/app/_server/api-route';
import { getRun } from '@/services/runs/get-run';

export const GET = apiRoute<{ id: string }>(({ actor, params }) => getRun(actor, params.id));
