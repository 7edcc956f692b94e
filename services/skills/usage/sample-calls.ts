import { and, eq, sql } from 'drizzle-orm';
import type { Billing } from '@/core/records/capture';
import { BILLED_COUNTS } from '@/core/records/media';
import { LISTING_DAYS } from '@/core/skills/usage';
import { db, pg } from '@/db/client';
import { costRollups } from '@/db/schema/cost-rollups';
import { lastIdOf } from '@/services/captures/query/sample-captures';
import { rollupRows } from '@/services/captures/rollups/rollup-rows';

export interface SampledCall {
  /** The capture that shows what this call was offered. A log tells that only at the start of a session. */
  shown_by: string;
  timestamp: Date;
  model: string | null;
  provider: string | null;
  /** Its tier and region, and not its searches. */
  billing: Billing | null;
  input_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  cache_write_1h_tokens: number;
}

/** Ids are hashes, so the lowest are a fair sample, and one that changes little as traffic comes in. */
export async function sampleCalls(team: string, size: number): Promise<{ total: number; sample: SampledCall[] }> {
  const [newest] = await pg()<{ since: Date }[]>`
    select least(timestamp, now()) - make_interval(days => ${LISTING_DAYS}) as since from captures
    where team = ${team} and origin <> 'benchmark' and run_id is null order by timestamp desc limit 1`;
  if (!newest) return { total: 0, sample: [] };
  const traffic = and(eq(costRollups.team, team), eq(costRollups.traffic, 'real'));
  const [{ total = 0 } = {}] = await db().execute<{ total?: number }>(sql`
    select coalesce(sum(priced + unpriced), 0)::float8 as total from ${rollupRows({ from: newest.since }, [], traffic)}`);
  const sample = await pg()<SampledCall[]>`
    select timestamp, model, provider, input_tokens::float8, cache_read_tokens::float8, cache_write_tokens::float8,
      cache_write_1h_tokens::float8, (billed_calls->0->'billing') - ${[...BILLED_COUNTS]}::text[] as billing,
      case when indirect and revision is not null
        then (select id from captures where session = drawn.session and team = ${team} order by timestamp limit 1)
        else id end as shown_by
    from (
      select * from captures
      where team = ${team} and timestamp >= ${newest.since} and origin <> 'benchmark' and run_id is null and input_tokens is not null
        and id <= ${lastIdOf((2 * size) / total)}
      order by id limit ${size}
    ) drawn`;
  return { total, sample };
}
