import { and, eq, gt, lt, sql } from 'drizzle-orm';
import { DAY_MS } from '@/core/time/time';
import { db } from '@/db/client';
import { costTotals } from '@/db/schema/cost-rollups';
import { LONGEST_MS } from '@/services/captures/rollups/rollup-layers';
import type { Cuts } from '@/services/captures/rollups/rollup-rows';
import { type Bounds, zoneOf } from '@/services/time-range';

/**
 * The midnights of a time zone, in the periods that have captures. Near a change of the clocks, midnight under both the
 * old and the new offset is included, since the date may change at either.
 */
export async function dayCuts({ from, to }: Bounds, tz: string): Promise<Cuts> {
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
