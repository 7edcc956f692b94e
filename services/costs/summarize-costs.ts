import type { Actor } from '@/core/access/actor';
import { type CostQuery, costQuerySchema } from '@/core/captures/filters';
import type { CostGroup } from '@/core/captures/views';
import { previousPeriod } from '@/core/costs/periods';
import type { ComparedRow, CostSummary } from '@/core/costs/views';
import { toUsd } from '@/core/prices/money';
import { parseTeamInput } from '@/services/team-named';
import { clockIn, resolveRange } from '@/services/time-range';
import { rowOf, type Sums, sumCosts, sumOf, totalOf } from './sum-costs';

function compared(groups: CostGroup[], rows: Sums[], earlier: Sums[] | undefined): ComparedRow[] {
  const keyOf = (sums: Sums): string => JSON.stringify(groups.map((group) => sums[group]));
  const before = earlier && !groups.includes('day') ? new Map(earlier.map((sums) => [keyOf(sums), [sums]])) : null;
  return rows.map((sums) => ({
    ...rowOf(groups, sums),
    previous_usd: before && totalOf(before.get(keyOf(sums)) ?? []).cost_usd,
  }));
}

/** A range's total and its parts, against the period before. `groupings` takes the place of the query's `group_by`. */
export async function summarizeCosts(actor: Actor, query: CostQuery, groupings?: CostGroup[][]): Promise<CostSummary> {
  const { group_by, ...filters } = await parseTeamInput(actor, costQuerySchema, query);
  const asked = groupings ?? [group_by];
  const span = previousPeriod(filters, await resolveRange(filters), await clockIn(filters.tz));
  const undated = asked.map((groups) => (groups.includes('day') ? [] : groups));
  const [[parts = [], ...tables], earlier] = await Promise.all([
    sumCosts(actor, filters, [['traffic', 'failing'], ...asked]),
    span && sumCosts(actor, { ...filters, ...span }, [[], ...undated]),
  ]);
  const total = totalOf(parts);
  return {
    total,
    previous: span && { ...span, total: totalOf(earlier?.[0] ?? []) },
    cache: {
      hit_rate: total.input_tokens > 0 ? total.cache_read_tokens / total.input_tokens : null,
      saved_usd: total.cost_usd === null ? null : toUsd(sumOf(parts, 'saved_pico')),
    },
    failing: totalOf(parts.filter(({ failing }) => failing)),
    real: totalOf(parts.filter(({ traffic }) => traffic === 'real')),
    benchmark: totalOf(parts.filter(({ traffic }) => traffic === 'benchmark')),
    tables: asked.map((groups, index) => compared(groups, tables[index] ?? [], earlier?.[index + 1])),
  };
}
