import { apiRoute } from '@/app/_server/api-route';
import { getSessionContext } from '@/services/context/get-session-context';

export const GET = apiRoute(({ actor, query }) => getSessionContext(actor, { session: '', ...query }));
