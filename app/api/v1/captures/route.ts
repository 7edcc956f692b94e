import { apiRoute } from '@/app/_server/api-route';
import { listCaptures } from '@/services/captures/list-captures';

export { POST } from './post-captures';

export const GET = apiRoute(({ actor, query }) => listCaptures(actor, query));
