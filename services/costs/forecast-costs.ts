import type { Actor } from '@/core/access/actor';
import { type CostFilterInput, costFiltersSchema } from '@/core/captures/filters';
import { type Outlook, outlookOf, outlookSpan } from '@/core/costs/periods';
import { parseTeamInput } from '@/services/team-named';
import { clockIn } from '@/services/time-range';
import { getCosts } from './get-costs';

/** Always of the current month, whatever range the query has. */
export async function forecastCosts(actor: Actor, query: CostFilterInput): Promise<Outlook> {
  const filters = await parseTeamInput(actor, costFiltersSchema, query);
  const clock = await clockIn(filters.tz);
  const { rows } = await getCosts(actor, { ...filters, ...outlookSpan(clock), group_by: ['day'] });
  return outlookOf(rows, clock);
}
