import { errorResponse } from '@/app/_server/error-response';
import { getHealth } from '@/services/system/health';

export async function GET(): Promise<Response> {
  return getHealth().then((health) => Response.json(health), errorResponse);
}
