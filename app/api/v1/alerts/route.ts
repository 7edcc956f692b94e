import { apiRoute } from '@/app/_server/api-route';
import { listAlerts } from '@/services/alerts/list-alerts';

export const GET = apiRoute(({ actor, query }) => listAlerts(actor, query));
