import type { ApiCall } from '@/app/_server/api-route';
import type { CostQuery } from '@/core/captures/filters';

/** Generated clients repeat a parameter to send a list. */
export function costQuery({ request, query }: ApiCall<object>): CostQuery {
  return { ...query, group_by: new URL(request.url).searchParams.getAll('group_by').join() };
}
