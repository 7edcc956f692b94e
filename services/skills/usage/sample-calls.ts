import { LISTING_DAYS } from '@/core/skills/usage';
import { pg } from '@/db/client';

export interface SampledCall {
  /** The capture that shows what this call was offered. A log tells that only at the start of a session. */
  shown_by: string;
  timestamp: Date;
  model: string | null;
  provider: string | null;
  input_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  cache_write_1h_tokens: number;
}

/** Ids are hashes, so the lowest are a fair sample, and one that changes little as traffic comes in. */
export async function sampleCalls(team: string, size: number): Promise<{ total: number; sample: SampledCall[] }> {
  const [span] = await pg()<{ since: Date | null; total: number }[]>`
    with traffic as not materialized (select * from cost_rollups where team = ${team} and origin <> 'benchmark' and captures > 0)
    select min(bucket) as since, coalesce(sum(priced + unpriced), 0)::float8 as total from traffic
    where bucket >= (select least(max(bucket), now()) - make_interval(days => ${LISTING_DAYS}) from traffic)`;
  if (!span?.since) return { total: 0, sample: [] };
  const drawn = await pg()<(SampledCall & { in_run: boolean })[]>`
    select timestamp, model, provider, input_tokens::float8, cache_read_tokens::float8, cache_write_tokens::float8,
      cache_write_1h_tokens::float8, run_id is not null as in_run,
      case when secondhand and revision is not null
        then (select id from captures where session = drawn.session and team = ${team} order by timestamp limit 1)
        else id end as shown_by
    from (
      select * from captures
      where team = ${team} and timestamp >= ${span.since} and origin <> 'benchmark' and input_tokens is not null
      order by id limit ${size}
    ) drawn`;
  // The rollups count imported trials as well, so their share of the sample comes off the total.
  const sample = drawn.filter(({ in_run }) => !in_run);
  return { total: drawn.length < size ? sample.length : (span.total * sample.length) / size, sample };
}
