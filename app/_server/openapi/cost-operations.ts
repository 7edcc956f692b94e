import { costFiltersSchema, costQuerySchema } from '@/core/captures/filters';
import { budgetSchema } from '@/core/costs/budget';
import { dearestQuerySchema } from '@/services/costs/dearest-sessions';
import { whatIfQuerySchema } from '@/services/costs/what-if';
import { costReport } from './cost-answers';
import type { Operation } from './operation';

export const COST_OPERATIONS: Operation[] = [
  {
    id: 'getCosts',
    method: 'get',
    path: '/api/v1/costs',
    summary: 'Tokens and cost by team, user, project, model, skill, MCP server or day',
    answer: costReport,
    query: costQuerySchema,
  },
  {
    id: 'exportCosts',
    method: 'get',
    path: '/api/v1/costs/csv',
    summary: 'The rows of the cost report as CSV',
    returns: 'UTF-8 with a byte order mark',
    media: 'text/csv',
    query: costQuerySchema,
  },
  {
    id: 'summarizeCosts',
    method: 'get',
    path: '/api/v1/costs/summary',
    summary: 'Cost against the period before, with cache savings and spend on failures and benchmarks',
    returns:
      '`{rows, total, previous, cache: {hit_rate, saved_usd}, failing, real, benchmark}`; rows have `previous_usd`',
    query: costQuerySchema,
  },
  {
    id: 'forecastCosts',
    method: 'get',
    path: '/api/v1/costs/forecast',
    summary: "This month's spend, so far and at its end",
    returns: '`{from, spent_usd, forecast_usd, unpriced}`',
    query: costFiltersSchema.omit({ from: true, to: true }),
  },
  {
    id: 'dearestSessions',
    method: 'get',
    path: '/api/v1/costs/sessions',
    summary: 'The dearest sessions',
    returns: '`{items: [{team, session, captures, unpriced, cost_usd, started_at}]}`',
    query: dearestQuerySchema,
  },
  {
    id: 'whatIf',
    method: 'get',
    path: '/api/v1/costs/what-if',
    summary: 'What the same tokens would cost on another model',
    returns: '`{model, captures, cost_usd, actual_usd, uncached_usd, unpriced: {captures, cost_usd}, left_out}`',
    query: whatIfQuerySchema,
  },
  {
    id: 'listBudgets',
    method: 'get',
    path: '/api/v1/budgets',
    summary: "Budgets, with this month's spend",
    returns: '`{items: [{team, monthly_usd, thresholds, tz, from, spent_usd, forecast_usd, unpriced, reached}]}`',
  },
  {
    id: 'setBudget',
    method: 'post',
    path: '/api/v1/budgets',
    summary: "Set a team's budget",
    returns: 'The budget',
    body: budgetSchema,
  },
  {
    id: 'removeBudget',
    method: 'delete',
    path: '/api/v1/budgets/{team}',
    summary: "Remove a team's budget",
    returns: 'The budget that was removed',
  },
];
