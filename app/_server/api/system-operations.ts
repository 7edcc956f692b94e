import { z } from 'zod';
import { jsonBody } from '@/app/_server/request-body';
import { retentionChangeSchema, retentionRequestSchema, retentionSchema } from '@/core/erasure/retention';
import { gatewayBudgetsSchema } from '@/core/gateway/stopping-budget';
import { alertQuerySchema, dismissAlert, listAlerts } from '@/services/alerts/list-alerts';
import { auditQuerySchema, listAudit } from '@/services/audit/list-audit';
import { gatewayBudgets } from '@/services/budgets/stopping-budgets';
import { listRetention, queueRetention } from '@/services/erasure/retention';
import { gatewayReportsSchema, recordGatewayReports } from '@/services/system/gateway-reports';
import { usageOnlyTeams } from '@/services/teams/usage-only';
import { alert } from './cost-answers';
import { type Operation, operation } from './operation';
import { listOf, pageOf } from './shapes';

export const SYSTEM_OPERATIONS: Operation[] = [
  operation('get', '/api/v1/me', {
    id: 'getMe',
    summary: 'The team and role of the key',
    returns:
      '`{kind, name, team, admin, roles, usage_only}`; `roles` maps teams to roles, and `usage_only` lists those that keep no content',
    handler: async ({ actor }) => ({ ...actor, usage_only: await usageOnlyTeams(actor) }),
  }),
  operation('post', '/api/v1/gateways', {
    id: 'reportGateways',
    summary: 'How `proxy --server` tells of calls that it lost or cannot store',
    body: gatewayReportsSchema,
    answer: z.object({ recorded: z.int() }),
    handler: async ({ actor, request }) => recordGatewayReports(actor, await jsonBody(request)),
  }),
  operation('get', '/api/v1/gateways/budgets', {
    id: 'getGatewayBudgets',
    summary: 'How `proxy --server` learns which teams are past a stopping budget',
    answer: gatewayBudgetsSchema,
    handler: ({ actor }) => gatewayBudgets(actor),
  }),
  operation('get', '/api/v1/audit', {
    id: 'listAudit',
    summary: 'The audit log, newest first. Needs an admin key',
    returns: '`{items: [{id, timestamp, actor_kind, actor, action, team, target, detail}], next_cursor}`',
    query: auditQuerySchema,
    handler: ({ actor, query }) => listAudit(actor, query),
  }),
  operation('get', '/api/v1/alerts', {
    id: 'listAlerts',
    summary: 'Alerts, newest first',
    answer: pageOf(alert),
    query: alertQuerySchema,
    handler: ({ actor, query }) => listAlerts(actor, query),
  }),
  operation('post', '/api/v1/alerts/{id}/dismiss', {
    id: 'dismissAlert',
    summary: 'Close an alert',
    answer: alert,
    handler: ({ actor, params }) => dismissAlert(actor, params.id),
  }),
  operation('get', '/api/v1/retention', {
    id: 'listRetention',
    summary: 'How long each team keeps content',
    answer: listOf(retentionSchema),
    handler: async ({ actor }) => ({ items: await listRetention(actor) }),
  }),
  operation('post', '/api/v1/retention', {
    id: 'setRetention',
    summary: "Count what a team's retention period would drop, and set it",
    body: retentionRequestSchema,
    answer: retentionChangeSchema,
    handler: async ({ actor, request }) => queueRetention(actor, await jsonBody(request)),
  }),
];
