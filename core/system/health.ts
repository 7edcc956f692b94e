import { z } from 'zod';
import { SPOOL_STATES } from './gateway-report';

/** Open to anyone, so it holds states and one count, and nothing of a team. */
export const healthSchema = z.object({
  status: z.enum(['ok', 'degraded']),
  worker: z.enum(['ok', 'stalled', 'not_started']).describe('Goes by finished jobs, not by connections'),
  queue: z.enum(['ok', 'stuck']).describe('Stuck while queued runs make no progress'),
  spool: z
    .enum(SPOOL_STATES)
    .describe('The worst of all gateways: stuck while captures wait, full while they are lost'),
  not_captured: z.int().describe('Calls that passed without being captured, until an admin dismisses them'),
});

export type Health = z.infer<typeof healthSchema>;

/** Of one process, for whatever restarts it or sends it traffic. */
export interface RoleHealth {
  status: Health['status'];
}
