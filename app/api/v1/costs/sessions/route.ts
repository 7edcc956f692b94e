import { apiRoute } from '@/app/_server/api-route';
import { dearestSessions } from '@/services/costs/dearest-sessions';

export const GET = apiRoute(({ actor, query }) => dearestSessions(actor, query));
