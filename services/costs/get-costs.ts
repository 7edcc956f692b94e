import { and, gte, lt, or, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { type CostQuery, costQuerySchema } from '@/core/capture/filters';
import type { CostGroup, CostReport, CostRow, CostTotal } from '@/core/capture/views';
import { parseInput } from '@/core/parse-input';
import { toUsd } from '@/core/pricing/money';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { costRollups } from '@/db/schema/cost-rollups';
import { labelConditions } from '@/services/captures/query/conditions';
import { type Bounds, resolveRange, zoneOf } from '@/services/captures/query/time-range';
import { priceUnpriced } from '@/services/prices/reprice';
import { BUCKET_MS, DIMENSIONS, MEASURES } from './rollups';

type Sums = Record<keyof typeof MEASURES, string>;

/** Whole quarters of an hour come from the rollups; the ragged ends of the range, from the captures themselves. */
function splitRange({ from, to }: Bounds): { whole: SQL | undefined; ends: SQL } {
  const start = from && new Date(Math.ceil(+from / BUCKET_MS) * BUCKET_MS);
  const stop = to && new Date(Math.floor(+to / BUCKET_MS) * BUCKET_MS);
  const { timestamp } = captures;
  const [after, before] = [from && gte(timestamp, from), to && lt(timestamp, to)];
  return {
    whole: and(start && gte(costRollups.bucket, start), stop && lt(costRollups.bucket, stop)),
    ends:
      or(start && and(after, lt(timestamp, start), before), stop && and(after, gte(timestamp, stop), before)) ??
      sql`false`,
  };
}

function totalOf(rows: Sums[]): CostTotal {
  const sum = (name: keyof Sums): bigint => rows.reduce((total, row) => total + BigInt(row[name]), 0n);
  return {
    captures: Number(sum('captures')),
    input_tokens: Number(sum('input_tokens')),
    cache_read_tokens: Number(sum('cache_read_tokens')),
    cache_write_tokens: Number(sum('cache_write_tokens')),
    output_tokens: Number(sum('output_tokens')),
    reasoning_tokens: Number(sum('reasoning_tokens')),
    cost_usd: sum('priced') === 0n && sum('unpriced') > 0n ? null : toUsd(sum('cost_pico')),
    unpriced: Number(sum('unpriced')),
    estimated: Number(sum('estimated')),
  };
}

/** Tokens and cost over a range, by any of team, model, day, project, user and origin. Rows come in key order. */
export async function getCosts(actor: Actor, query: CostQuery): Promise<CostReport> {
  const filters = parseInput(costQuerySchema, query);
  const [rolled, raw] = [labelConditions(actor, costRollups, filters), labelConditions(actor, captures, filters)];
  const [bounds] = await Promise.all([resolveRange(filters), priceUnpriced()]);
  const { whole, ends } = splitRange(bounds);

  const keyOf = (group: CostGroup): SQL =>
    group === 'day' ? sql`(bucket at time zone ${zoneOf(filters.tz)})::date as day` : sql`${sql.identifier(group)}`;
  const names = Object.keys(MEASURES);
  const places = filters.group_by.map((_, index) => index + 1).join();
  const found = await db().execute<Sums & Record<CostGroup, string | null>>(sql`
    select ${sql.join([...filters.group_by.map(keyOf), sql.raw(names.map((name) => `sum(${name})::text as ${name}`).join())], sql`, `)}
    from (
      select bucket, ${sql.raw(`${DIMENSIONS}, ${names}`)} from ${costRollups} where ${and(rolled, whole)}
      union all
      select timestamp, ${sql.raw(`${DIMENSIONS}, ${Object.values(MEASURES)}`)} from ${captures} where ${and(raw, ends)}
    ) as parts
    ${sql.raw(places ? `group by ${places} having sum(captures) > 0 order by ${places}` : 'having sum(captures) > 0')}`);

  const rows = found.map(
    (row): CostRow => ({
      ...Object.fromEntries(filters.group_by.map((group) => [group, row[group]])),
      ...totalOf([row]),
    }),
  );
  return { rows, total: totalOf(found) };
}
