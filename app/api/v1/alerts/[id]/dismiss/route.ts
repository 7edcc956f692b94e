import { apiRoute } from '@/app/_server/api-route';
import { dismissAlert } from '@/services/alerts/list-alerts';

export const POST = apiRoute<{ id: string }>(({ actor, params }) => dismissAlert(actor, params.id));
