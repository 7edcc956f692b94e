import { healthSchema } from '@/core/system/health';
import { withinTime } from '@/core/within-time';
import { getHealth } from '@/services/system/health';
import { CAPTURE_OPERATIONS } from './capture-operations';
import { COST_OPERATIONS } from './cost-operations';
import { openApiDocument } from './document';
import { DRAFT_OPERATIONS } from './draft-operations';
import { type Operation, operation } from './operation';
import { PROPOSAL_OPERATIONS } from './proposal-operations';
import { REVIEW_OPERATIONS } from './review-operations';
import { RUN_OPERATIONS } from './run-operations';
import { SESSION_OPERATIONS } from './session-operations';
import { SYSTEM_OPERATIONS } from './system-operations';

const HEALTH_TIMEOUT_MS = 10_000;

/** The public API. Requests are routed by this table, and the OpenAPI document and the reference are made from it. */
export const OPERATIONS: Operation[] = [
  ...CAPTURE_OPERATIONS,
  ...SESSION_OPERATIONS,
  ...COST_OPERATIONS,
  ...RUN_OPERATIONS,
  ...PROPOSAL_OPERATIONS,
  operation('get', '/api/health', {
    id: 'getHealth',
    summary: 'Whether the database answers, and workers, queue and spools make progress',
    answer: healthSchema,
    open: true,
    // 200 also when degraded: a stuck worker is no reason for a load balancer to give up this dashboard.
    handler: () => withinTime(getHealth(), HEALTH_TIMEOUT_MS, 'The database'),
  }),
  operation('get', '/api/v1/openapi.json', {
    id: 'getOpenApi',
    summary: 'This API, for code generators',
    returns: 'OpenAPI 3.1',
    handler: () => openApiDocument(OPERATIONS),
  }),
  ...DRAFT_OPERATIONS,
  ...REVIEW_OPERATIONS,
  ...SYSTEM_OPERATIONS,
];
