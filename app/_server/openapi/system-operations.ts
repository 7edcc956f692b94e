import { z } from 'zod';
import { retentionChangeSchema, retentionRequestSchema, retentionSchema } from '@/core/erasure/retention';
import { healthSchema } from '@/core/system/health';
import { alertQuerySchema } from '@/services/alerts/list-alerts';
import { auditQuerySchema } from '@/services/audit/list-audit';
import { gatewayReportsSchema } from '@/services/system/gateway-reports';
import { alert } from './cost-answers';
import type { Operation } from './operation';
import { listOf, pageOf } from './shapes';

export const SYSTEM_OPERATIONS: Operation[] = [
  {
    id: 'getHealth',
    method: 'get',
    path: '/api/health',
    summary: 'Whether the database answers, and workers, queue and spools make progress',
    answer: healthSchema,
    open: true,
  },
  {
    id: 'getOpenApi',
    method: 'get',
    path: '/api/v1/openapi.json',
    summary: 'This API, for code generators',
    returns: 'OpenAPI 3.1',
  },
  {
    id: 'getMe',
    method: 'get',
    path: '/api/v1/me',
    summary: 'The team and role of the key',
    returns:
      '`{kind, name, team, admin, roles, usage_only}`; `roles` maps teams to roles, and `usage_only` lists those that keep no content',
  },
  {
    id: 'reportGateways',
    method: 'post',
    path: '/api/v1/gateways',
    summary: 'How `proxy --server` tells of calls that it lost or cannot store',
    body: gatewayReportsSchema,
    answer: z.object({ recorded: z.int() }),
  },
  {
    id: 'listAudit',
    method: 'get',
    path: '/api/v1/audit',
    summary: 'The audit log, newest first. Needs an admin key',
    returns: '`{items: [{id, timestamp, actor_kind, actor, action, team, target, detail}], next_cursor}`',
    query: auditQuerySchema,
  },
  {
    id: 'listAlerts',
    method: 'get',
    path: '/api/v1/alerts',
    summary: 'Alerts, newest first',
    answer: pageOf(alert),
    query: alertQuerySchema,
  },
  { id: 'dismissAlert', method: 'post', path: '/api/v1/alerts/{id}/dismiss', summary: 'Close an alert', answer: alert },
  {
    id: 'listRetention',
    method: 'get',
    path: '/api/v1/retention',
    summary: 'How long each team keeps content',
    answer: listOf(retentionSchema),
  },
  {
    id: 'setRetention',
    method: 'post',
    path: '/api/v1/retention',
    summary: "Count what a team's retention period would drop, and set it",
    body: retentionRequestSchema,
    answer: retentionChangeSchema,
  },
];
