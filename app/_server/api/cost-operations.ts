import type { ApiCall } from '@/app/_server/api-route';
import { jsonBody } from '@/app/_server/request-body';
import { type CostQuery, costFiltersSchema, costQuerySchema } from '@/core/captures/filters';
import { budgetSchema } from '@/core/costs/budget';
import { parseInput } from '@/core/parse-input';
import { rangeInName } from '@/core/time/time-range';
import { listBudgets, removeBudget, setBudget } from '@/services/budgets/budgets';
import { forecastCosts } from '@/services/costs/forecast-costs';
import { exportCosts, getCosts } from '@/services/costs/get-costs';
import { expensiveQuerySchema, mostExpensiveSessions } from '@/services/costs/most-expensive-sessions';
import { summarizeCosts } from '@/services/costs/summarize-costs';
import { whatIf, whatIfQuerySchema } from '@/services/costs/what-if';
import { costReport } from './cost-answers';
import { type Operation, operation } from './operation';

/** Generated clients repeat a parameter to send a list. */
function costQuery({ request, query }: ApiCall): CostQuery {
  return { ...query, group_by: new URL(request.url).searchParams.getAll('group_by').join() };
}

export const COST_OPERATIONS: Operation[] = [
  operation('get', '/api/v1/costs', {
    id: 'getCosts',
    summary: 'Tokens and cost by team, user, project, model, skill, MCP server or day',
    answer: costReport,
    query: costQuerySchema,
    handler: (call) => getCosts(call.actor, costQuery(call)),
  }),
  operation('get', '/api/v1/costs/csv', {
    id: 'exportCosts',
    summary: 'The rows of the cost report as CSV',
    returns: 'UTF-8 with a byte order mark',
    media: 'text/csv',
    query: costQuerySchema,
    handler: async (call) => {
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
    },
  }),
  operation('get', '/api/v1/costs/summary', {
    id: 'summarizeCosts',
    summary: 'Cost against the period before, with cache savings and spend on failures and benchmarks',
    returns:
      '`{rows, total, previous, cache: {hit_rate, saved_usd}, failing, real, benchmark}`; rows have `previous_usd`',
    query: costQuerySchema,
    handler: async (call) => {
      const { tables, ...summary } = await summarizeCosts(call.actor, costQuery(call));
      return { ...summary, rows: tables[0] };
    },
  }),
  operation('get', '/api/v1/costs/forecast', {
    id: 'forecastCosts',
    summary: "This month's spend, so far and at its end",
    returns: '`{from, spent_usd, forecast_usd, unpriced}`',
    query: costFiltersSchema.omit({ from: true, to: true }),
    handler: ({ actor, query }) => forecastCosts(actor, query),
  }),
  operation('get', '/api/v1/costs/sessions', {
    // Generated clients name their methods by this id, so it stays as it was released.
    id: 'dearestSessions',
    summary: 'The most expensive sessions, and why',
    returns:
      '`{items: [{team, session, title, captures, unpriced, cost_usd, started_at, why}]}`; the first 20 have a `why`',
    query: expensiveQuerySchema,
    handler: ({ actor, query }) => mostExpensiveSessions(actor, query),
  }),
  operation('get', '/api/v1/costs/what-if', {
    id: 'whatIf',
    summary: 'What the same tokens would cost on another model',
    returns: '`{model, captures, cost_usd, actual_usd, uncached_usd, unpriced: {captures, cost_usd}, left_out}`',
    query: whatIfQuerySchema,
    handler: ({ actor, query }) => whatIf(actor, { on: '', ...query }),
  }),
  operation('get', '/api/v1/budgets', {
    id: 'listBudgets',
    summary: "Budgets, with this month's spend",
    returns:
      '`{items: [{team, monthly_usd, thresholds, tz, stop, from, spent_usd, forecast_usd, unpriced, reached, stopped}]}`',
    handler: ({ actor }) => listBudgets(actor),
  }),
  operation('post', '/api/v1/budgets', {
    id: 'setBudget',
    summary: "Set a team's budget",
    returns: 'The budget',
    body: budgetSchema,
    handler: async ({ actor, request }) => setBudget(actor, await jsonBody(request)),
  }),
  operation('delete', '/api/v1/budgets/{team}', {
    id: 'removeBudget',
    summary: "Remove a team's budget",
    returns: 'The budget that was removed',
    handler: ({ actor, params }) => removeBudget(actor, params.team),
  }),
];
