import { apiRoute } from '@/app/_server/api-route';
import { getCosts } from '@/services/costs/get-costs';

export const GET = apiRoute(({ actor, query }) => getCosts(actor, query));
