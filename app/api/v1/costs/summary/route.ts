import { apiRoute } from '@/app/_server/api-route';
import { costQuery } from '@/app/api/v1/costs/cost-query';
import { summarizeCosts } from '@/services/costs/summarize-costs';

export const GET = apiRoute(async (call) => {
  const { tables, ...summary } = await summarizeCosts(call.actor, costQuery(call));
  return { ...summary, rows: tables[0] };
});
