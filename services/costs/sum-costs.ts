import { type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { CostFilters } from '@/core/captures/filters';
import type { CostGroup, CostRow, CostTotal } from '@/core/captures/views';
import { toUsd } from '@/core/prices/money';
import { db } from '@/db/client';
import { priceUnpriced } from '@/services/captures/pricing/reprice';
import { rollupConditions } from '@/services/captures/query/conditions';
import { labelsOf } from '@/services/captures/rollups/rollup-layers';
import { rollupRows } from '@/services/captures/rollups/rollup-rows';
import { MEASURES } from '@/services/captures/rollups/rollups';
import { resolveRange, zoneOf } from '@/services/time-range';
import { dayCuts } from './day-cuts';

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
  const [bounds] = await Promise.all([resolveRange(filters), priceUnpriced()]);
  const keys = [...new Set(groupings.flat())];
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
