import { apiRoute } from '@/app/_server/api-route';
import { getCosts } from '@/services/costs/get-costs';

export const GET = apiRoute(({ actor, request, query }) =>
  // Generated clients repeat a parameter to send a list.
  getCosts(actor, { ...query, group_by: new URL(request.url).searchParams.getAll('group_by').join() }),
);
