import type { TransactionSql } from 'postgres';
import { BUCKET_MS, DETAILS, LAYERS } from './rollup-layers';

/** A capture of real traffic, as opposed to a benchmark's. */
export const IS_REAL = `(run_id is null and origin <> 'benchmark')`;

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
  unpriced: '(cost_pico is null and (input_tokens is not null or usage_unknown))::int',
  estimated: 'usage_estimated::int',
} as const;

/**
 * What the rollups are grouped by. Code that changes one of these in a stored capture must call `adjustRollups` with -1
 * before the change and with 1 after it.
 */
export const DIMENSIONS = {
  team: 'team',
  model: 'model',
  project: 'project',
  user: '"user"',
  origin: 'origin',
  skill: 'active_skill',
  server: 'mcp_server',
  traffic: `case when ${IS_REAL} then 'real' else 'benchmark' end`,
  failing: '(failure_kind is not null and not routine)',
  routine: 'routine',
} as const;

export const COLUMNS = Object.keys(DIMENSIONS)
  .map((name) => `"${name}"`)
  .join();

const SOURCES = Object.values(DIMENSIONS).join();
const NAMES = Object.keys(MEASURES);
/** Stored keys must stay valid, so `routine` adds to the key only where it is true. */
const KEY = `sha256(convert_to(row(${COLUMNS.replace(',"routine"', '')})::text || repeat('r', routine::int), 'utf8'))`;
const ADD = NAMES.map((name) => `${name} = r.${name} + excluded.${name}`).join();
const LAYER_ROWS = LAYERS.map(({ id, ms, details }) => `(${id}, interval '${ms} ms', '{${details}}'::text[])`).join();
const LAYER_LABELS = Object.keys(DIMENSIONS).map((name) =>
  DETAILS.some((detail) => detail === name) ? `case when '${name}' = any(details) then "${name}" end` : name,
);

/** Updates `cost_rollups`, `cost_totals` and `session_costs`, marks the sessions as stale if $3, and returns the ctids of the rows that fell to zero. */
const ADJUST = `
  with changed as (
    select timestamp, session, team, model, project, "user", origin, active_skill, mcp_server, run_id, failure_kind, routine,
      input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, reasoning_tokens, cost_pico, uncached_cost_pico,
      usage_estimated, usage_unknown
    from captures where id = any($1::uuid[])
  ), quarters (bucket, ${COLUMNS}, ${NAMES}) as (
    select date_bin('${BUCKET_MS} ms', timestamp, 'epoch'), ${SOURCES},
      ${Object.values(MEASURES).map((measure) => `$2::int * sum(${measure})`)}
    from changed group by 1, ${SOURCES}
  ), rollups as (
    insert into cost_rollups as r (key, bucket, ${COLUMNS}, ${NAMES}) select ${KEY}, * from quarters
    on conflict (bucket, key) do update set ${ADD} returning ctid, captures
  ), layered (layer, bucket, ${COLUMNS}, ${NAMES}) as (
    select layer, date_bin(span, bucket, 'epoch'), ${LAYER_LABELS}, ${NAMES.map((name) => `sum(${name})`)}
    from quarters, (values ${LAYER_ROWS}) as _(layer, span, details) group by 1, 2, ${LAYER_LABELS}
  ), totals as (
    insert into cost_totals as r (key, layer, bucket, ${COLUMNS}, ${NAMES}) select ${KEY}, * from layered
    on conflict (layer, bucket, key) do update set ${ADD} returning ctid, captures
  ), sessions as (
    insert into session_costs as r (session, team, earliest, latest, cost_pico)
    select session, team, min(timestamp), max(timestamp), $2::int * sum(cost_pico) from changed where cost_pico > 0
    group by session, team
    on conflict (session, team) do update set cost_pico = r.cost_pico + excluded.cost_pico,
      earliest = least(r.earliest, excluded.earliest), latest = greatest(r.latest, excluded.latest)
    returning ctid, cost_pico
  ), stale as (
    insert into stale_sessions (team, session) select distinct team, session from changed where $3::boolean and ${IS_REAL}
    on conflict do nothing
  )
  select (select array_agg(ctid)::text from rollups where captures = 0) as cost_rollups,
    (select array_agg(ctid)::text from totals where captures = 0) as cost_totals,
    (select array_agg(ctid)::text from sessions where cost_pico = 0) as session_costs`;

/** A row that is left empty goes, since its labels may name a person or a session that is being deleted. */
async function adjust(tx: TransactionSql, ids: string[], sign: 1 | -1, marksStale: boolean): Promise<void> {
  if (ids.length === 0) return;
  const [emptied = {}] = await tx.unsafe<Record<string, string | null>[]>(ADJUST, [ids, sign, marksStale], {
    prepare: true,
  });
  for (const [table, places] of Object.entries(emptied)) {
    if (places) await tx.unsafe(`delete from ${table} where ctid = any($1::text::tid[])`, [places]);
  }
}

/**
 * Adds stored captures to the rollups, or takes them out, in the transaction that writes them. It marks their sessions
 * as stale.
 */
export function adjustRollups(tx: TransactionSql, ids: string[], sign: 1 | -1): Promise<void> {
  return adjust(tx, ids, sign, true);
}

/** The same for a caller that sees to the sessions itself. */
export function addToRollups(tx: TransactionSql, ids: string[], sign: 1 | -1): Promise<void> {
  return adjust(tx, ids, sign, false);
}
