import { and, eq, gte, lt, or, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { CostFilters } from '@/core/capture/filters';
import type { CostGroup, CostRow, CostTotal } from '@/core/capture/views';
import { toUsd } from '@/core/pricing/money';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { costRollups } from '@/db/schema/cost-rollups';
import { labelConditions } from '@/services/captures/query/conditions';
import { type Bounds, resolveRange, zoneOf } from '@/services/captures/query/time-range';
import { priceUnpriced } from '@/services/prices/reprice';
import { BUCKET_MS, COLUMNS, DIMENSIONS, MEASURES } from './rollups';

type Measure = keyof typeof MEASURES;
type Key = CostGroup | 'failing';

/** Sums are text, since money does not fit a float. */
export type Sums = Record<Measure, string> & Partial<Record<CostGroup, string | null> & { failing: boolean }>;

const NAMES = Object.keys(MEASURES);

/** Whole quarters of an hour come from the rollups; the ragged ends of the range, from the captures themselves. */
function splitRange({ from, to }: Bounds): { whole: SQL; ends: SQL } {
  const start = from && new Date(Math.ceil(+from / BUCKET_MS) * BUCKET_MS);
  const stop = to && new Date(Math.floor(+to / BUCKET_MS) * BUCKET_MS);
  const { timestamp } = captures;
  const [after, before] = [from && gte(timestamp, from), to && lt(timestamp, to)];
  return {
    whole: and(start && gte(costRollups.bucket, start), stop && lt(costRollups.bucket, stop)) ?? sql`true`,
    ends:
      or(start && and(after, lt(timestamp, start), before), stop && and(after, gte(timestamp, stop), before)) ??
      sql`false`,
  };
}

/** The sums of one range under several groupings, each in key order. One pass serves all, so they always agree. */
export async function sumCosts(actor: Actor, filters: CostFilters, groupings: Key[][]): Promise<Sums[][]> {
  const failing = filters.failing === undefined ? undefined : eq(costRollups.failing, filters.failing);
  const wanted = and(labelConditions(actor, costRollups, filters), failing);
  const [bounds] = await Promise.all([resolveRange(filters), priceUnpriced()]);
  const { whole, ends } = splitRange(bounds);

  const keys = [...new Set(groupings.flat())];
  const quoted = (names: Key[]): string[] => names.map((name) => `"${name}"`);
  const keyOf = (key: Key): SQL =>
    key === 'day' ? sql`(bucket at time zone ${zoneOf(filters.tz)})::date as day` : sql`${sql.identifier(key)}`;
  const sums = (cast: string): string[] => NAMES.map((name) => `sum(${name})${cast} as ${name}`);
  const setOf = keys.length > 0 ? `grouping(${quoted(keys)})` : '0';
  const maskOf = (grouping: Key[]): number => keys.reduce((mask, key) => 2 * mask + Number(!grouping.includes(key)), 0);
  const sets = new Map(groupings.map((grouping) => [maskOf(grouping), `(${quoted(grouping)})`]));

  const found = await db().execute<Sums & { mask: number }>(sql`
    select ${sql.raw([`${setOf} as mask`, ...quoted(keys), ...sums('::text')].join())}
    from (
      select ${sql.join([...keys.map(keyOf), sql.raw(sums('').join())], sql`, `)}
      from (
        select bucket, ${sql.raw(`${COLUMNS}, ${NAMES}`)} from ${costRollups} where ${whole}
        union all
        select timestamp, ${sql.raw(`${Object.values(DIMENSIONS)}, ${Object.values(MEASURES)}`)}
        from ${captures} where ${ends}
      ) as ${costRollups}
      where ${wanted} group by ${sql.raw(keys.map((_, index) => index + 1).join() || '()')}
    ) as finest
    group by grouping sets (${sql.raw([...sets.values()].join())}) having sum(captures) > 0
    order by ${sql.raw(['mask', ...quoted(keys)].join())}`);
  return groupings.map((grouping) => found.filter(({ mask }) => mask === maskOf(grouping)));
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
