import { and, eq, gt, lt, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { CostFilters } from '@/core/captures/filters';
import type { CostGroup, CostRow, CostTotal } from '@/core/captures/views';
import { toUsd } from '@/core/prices/money';
import { DAY_MS } from '@/core/time/time';
import { db } from '@/db/client';
import { costTotals } from '@/db/schema/cost-rollups';
import { refreshFor } from '@/services/captures/analysis/refresh-sessions';
import { rollupConditions } from '@/services/captures/query/conditions';
import { LONGEST_MS, labelsOf } from '@/services/captures/rollups/rollup-layers';
import { type Cuts, rollupRows } from '@/services/captures/rollups/rollup-rows';
import { MEASURES } from '@/services/captures/rollups/rollups';
import { type Bounds, resolveRange, zoneOf } from '@/services/time-range';

/**
 * The midnights of a time zone, in the periods that have captures. Near a change of the clocks, midnight under both the
 * old and the new offset is included, since the date may change at either.
 */
async function dayCuts({ from, to }: Bounds, tz: string): Promise<Cuts> {
  const { layer, bucket } = costTotals;
  const within = and(eq(layer, 0), from && gt(bucket, new Date(+from - LONGEST_MS)), to && lt(bucket, to));
  const rows = await db().execute<{ cut: number }>(sql`
    select distinct (2 * second + shift - extract(epoch from to_timestamp(second) at time zone ${zoneOf(tz)})::float8) * 1000 as cut
    from (select distinct bucket from ${costTotals} where ${within}) as busy,
      generate_series(0, ${LONGEST_MS / DAY_MS}::int) as day,
      lateral (select extract(epoch from bucket)::float8 + day * 86400 as second) as _,
      unnest(array[-86400, 0, 86400]) as shift
    order by cut`);
  return { at: rows.map(({ cut }) => cut), at_most_apart: 2 * DAY_MS };
}

type Measure = keyof typeof MEASURES;
type Key = CostGroup | 'failing';

/** Sums are text, since money does not fit a float. */
export type Sums = Record<Measure, string> & Partial<Record<CostGroup, string | null> & { failing: boolean }>;

const SUMS = sql.raw(
  Object.keys(MEASURES)
    .map((name) => `sum(${name})::text as ${name}`)
    .join(),
);

/** The sums of one range under several groupings, each in key order. One statement serves all, so they always agree. */
export async function sumCosts(actor: Actor, filters: CostFilters, groupings: Key[][]): Promise<Sums[][]> {
  const wanted = rollupConditions(actor, filters);
  const keys = [...new Set(groupings.flat())];
  const [bounds] = await Promise.all([resolveRange(filters), refreshFor(actor, filters, keys)]);
  const days = keys.includes('day') ? await dayCuts(bounds, filters.tz) : undefined;

  const sumsBy = (grouping: Key[], place: number): SQL => {
    const columns = keys.map((key) => {
      const day = sql`(bucket at time zone ${zoneOf(filters.tz)})::date`;
      const type = key === 'day' ? 'date' : key === 'failing' ? 'boolean' : 'text';
      const value = !grouping.includes(key) ? sql.raw(`null::${type}`) : key === 'day' ? day : sql.identifier(key);
      return sql`${value} as ${sql.identifier(key)}`;
    });
    const rows = rollupRows(
      bounds,
      [...labelsOf(filters), ...grouping],
      wanted,
      grouping.includes('day') ? days : undefined,
    );
    return sql`select ${sql.join([sql.raw(`${place} as place`), ...columns, SUMS], sql`, `)} from ${rows}
      group by ${sql.raw(grouping.map((key) => keys.indexOf(key) + 2).join() || '()')} having sum(captures) > 0`;
  };
  const found = await db().execute<Sums & { place: number }>(sql`
    ${sql.join(groupings.map(sumsBy), sql` union all `)}
    order by ${sql.raw(['place', ...keys.map((key) => `"${key}"`)].join())}`);
  return groupings.map((_, index) => found.filter(({ place }) => place === index));
}

export function sumOf(rows: Sums[], name: Measure): bigint {
  return rows.reduce((total, row) => total + BigInt(row[name]), 0n);
}

export function totalOf(rows: Sums[]): CostTotal {
  const count = (name: Measure): number => Number(sumOf(rows, name));
  return {
    captures: count('captures'),
    input_tokens: count('input_tokens'),
    cache_read_tokens: count('cache_read_tokens'),
    cache_write_tokens: count('cache_write_tokens'),
    output_tokens: count('output_tokens'),
    reasoning_tokens: count('reasoning_tokens'),
    cost_usd: count('priced') === 0 && count('unpriced') > 0 ? null : toUsd(sumOf(rows, 'cost_pico')),
    unpriced: count('unpriced'),
    estimated: count('estimated'),
  };
}

export function rowOf(groups: CostGroup[], sums: Sums): CostRow {
  return { ...Object.fromEntries(groups.map((group) => [group, sums[group]])), ...totalOf([sums]) };
}
