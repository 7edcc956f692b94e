import { apiRoute } from '@/app/_server/api-route';
import { countCaptures } from '@/services/captures/counts/count-captures';

export const GET = apiRoute(({ actor, query }) => countCaptures(actor, query));
