import { apiRoute } from '@/app/_server/api-route';
import { costQuery } from '@/app/api/v1/costs/cost-query';
import { exportCosts } from '@/services/costs/get-costs';

const headers = {
  'content-type': 'text/csv; charset=utf-8',
  'content-disposition': 'attachment; filename="costs.csv"',
};

export const GET = apiRoute(async (call) => new Response(await exportCosts(call.actor, costQuery(call)), { headers }));
