import { apiRoute } from '@/app/_server/api-route';
import { costQuery } from '@/app/api/v1/costs/cost-query';
import { costFiltersSchema } from '@/core/captures/filters';
import { parseInput } from '@/core/parse-input';
import { rangeInName } from '@/core/time/time-range';
import { exportCosts } from '@/services/costs/get-costs';

export const GET = apiRoute(async (call) => {
  const { team, ...range } = parseInput(costFiltersSchema, call.query);
  const parts = [
    'costs',
    team?.replace(/\W+/g, '-').replace(/^-|-$/g, '').slice(0, 60),
    rangeInName(range, Date.now()),
  ];
  const headers = {
    'content-type': 'text/csv; charset=utf-8',
    'content-disposition': `attachment; filename="${parts.filter(Boolean).join('-')}.csv"`,
    'cache-control': 'no-store',
  };
  return new Response(await exportCosts(call.actor, costQuery(call)), { headers });
});
