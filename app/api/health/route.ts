import { errorResponse } from '@/app/_server/error-response';
import { withinTime } from '@/core/within-time';
import { getHealth } from '@/services/system/health';

const ANSWER_WITHIN_MS = 10_000;

/** 200 also when degraded: a stuck worker is no reason for a load balancer to give up this dashboard. */
export async function GET(): Promise<Response> {
  return withinTime(getHealth(), ANSWER_WITHIN_MS, 'The database').then(
    (health) => Response.json(health),
    errorResponse,
  );
}
