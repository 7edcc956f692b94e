import type { Actor } from '@/core/access/actor';
import { type CostQuery, costQuerySchema } from '@/core/captures/filters';
import type { CostReport } from '@/core/captures/views';
import { costsCsv } from '@/core/costs/csv';
import { parseInput } from '@/core/parse-input';
import { parseTeamInput } from '@/services/team-named';
import { rowOf, sumCosts, totalOf } from './sum-costs';

/** Tokens and cost over a range, by any of `COST_GROUPS`. Rows come in key order. */
export async function getCosts(actor: Actor, query: CostQuery): Promise<CostReport> {
  const { group_by, ...filters } = await parseTeamInput(actor, costQuerySchema, query);
  const [found = []] = await sumCosts(actor, filters, [group_by]);
  return { rows: found.map((sums) => rowOf(group_by, sums)), total: totalOf(found) };
}

export async function exportCosts(actor: Actor, query: CostQuery): Promise<string> {
  return costsCsv(parseInput(costQuerySchema, query).group_by, (await getCosts(actor, query)).rows);
}
