import type { TransactionSql } from 'postgres';

export const BUCKET_MS = 15 * 60_000;

/** Each measure of `cost_rollups`, with what one row of `captures` adds to it. */
export const MEASURES = {
  captures: '1',
  input_tokens: 'coalesce(input_tokens, 0)',
  cache_read_tokens: 'coalesce(cache_read_tokens, 0)',
  cache_write_tokens: 'coalesce(cache_write_tokens, 0)',
  output_tokens: 'coalesce(output_tokens, 0)',
  reasoning_tokens: 'coalesce(reasoning_tokens, 0)',
  cost_pico: 'coalesce(cost_pico, 0)',
  priced: '(cost_pico is not null)::int',
  // A call that used no tokens, such as a refused one, has no cost to miss.
  unpriced: '(cost_pico is null and input_tokens is not null)::int',
  estimated: 'usage_estimated::int',
} as const;

export const DIMENSIONS = 'team, model, project, "user", origin';

const NAMES = Object.keys(MEASURES);

const ADJUST = `
  insert into cost_rollups as r (bucket, ${DIMENSIONS}, ${NAMES})
  select date_bin('${BUCKET_MS} ms', timestamp, 'epoch'), ${DIMENSIONS},
    ${Object.values(MEASURES).map((measure) => `$2::int * sum(${measure})`)}
  from captures where id = any($1::uuid[])
  group by 1, ${DIMENSIONS}
  on conflict (bucket, ${DIMENSIONS}) do update set ${NAMES.map((name) => `${name} = r.${name} + excluded.${name}`)}`;

/** Adds stored captures to the rollups, or takes them out, in the transaction that writes them. */
export async function adjustRollups(tx: TransactionSql, ids: string[], sign: 1 | -1): Promise<void> {
  if (ids.length > 0) await tx.unsafe(ADJUST, [ids, sign]);
}
