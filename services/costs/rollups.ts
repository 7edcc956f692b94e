import type { TransactionSql } from 'postgres';

export const BUCKET_MS = 15 * 60_000;

export const USES_CACHE = 'cache_read_tokens + cache_write_tokens > 0';

/** Each measure of `cost_rollups`, with what one row of `captures` adds to it. */
export const MEASURES = {
  captures: '1',
  input_tokens: 'coalesce(input_tokens, 0)',
  cache_read_tokens: 'coalesce(cache_read_tokens, 0)',
  cache_write_tokens: 'coalesce(cache_write_tokens, 0)',
  output_tokens: 'coalesce(output_tokens, 0)',
  reasoning_tokens: 'coalesce(reasoning_tokens, 0)',
  cost_pico: 'coalesce(cost_pico, 0)',
  saved_pico: `case when ${USES_CACHE} then coalesce(uncached_cost_pico - cost_pico, 0) else 0 end`,
  priced: '(cost_pico is not null)::int',
  // A call that used no tokens, such as a refused one, has no cost to miss.
  unpriced: '(cost_pico is null and input_tokens is not null)::int',
  estimated: 'usage_estimated::int',
} as const;

/** Whatever changes one of these in a stored capture takes it out of the rollups first, and adds it again after. */
export const DIMENSIONS = {
  team: 'team',
  model: 'model',
  project: 'project',
  user: '"user"',
  origin: 'origin',
  skill: 'active_skill',
  server: 'mcp_server',
  traffic: `case when run_id is null and origin <> 'benchmark' then 'real' else 'benchmark' end`,
  failing: '(failure_kind is not null)',
} as const;

export const COLUMNS = Object.keys(DIMENSIONS)
  .map((name) => `"${name}"`)
  .join();

const SOURCES = Object.values(DIMENSIONS).join();

const NAMES = Object.keys(MEASURES);

const ADJUST = `
  insert into cost_rollups as r (bucket, key, ${COLUMNS}, ${NAMES})
  select date_bin('${BUCKET_MS} ms', timestamp, 'epoch'), sha256(convert_to(row(${SOURCES})::text, 'utf8')), ${SOURCES},
    ${Object.values(MEASURES).map((measure) => `$2::int * sum(${measure})`)}
  from captures where id = any($1::uuid[])
  group by 1, ${SOURCES}
  on conflict (bucket, key) do update set ${NAMES.map((name) => `${name} = r.${name} + excluded.${name}`)}`;

/** Adds stored captures to the rollups, or takes them out, in the transaction that writes them. */
export async function adjustRollups(tx: TransactionSql, ids: string[], sign: 1 | -1): Promise<void> {
  if (ids.length > 0) await tx.unsafe(ADJUST, [ids, sign]);
}
