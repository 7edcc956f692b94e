import { pg } from '@/db/client';
import { adjustRollups } from '@/services/captures/rollups/rollups';
import { catchUpIndex } from '@/services/captures/search/write-index';
import { BLOATED_PROJECT, SPAN_MS } from './traffic';

/** The tables that grow with use. One that has rows for a capture names the column with its id. */
const TABLES = {
  runs: null,
  captures: 'id',
  capture_contents: 'capture_id',
  trials: 'capture_id',
  skill_loads: 'capture_id',
  skill_events: 'capture_id',
  sessions: 'title_capture_id',
  turns: 'capture_id',
  signals: 'capture_id',
  reviews: 'capture_id',
  comparisons: null,
  proposals: null,
  loops: null,
  review_tasks: null,
};
const KEYED_BY_CAPTURE = new Set(['captures', 'capture_contents', 'trials']);
const ID =
  /^(id|(capture|title_capture|text_capture|turn|answer|duplicate|run|group|baseline|candidate|parent|proposal|stage_run)_id)$/;
/** Of a segment of the search index under a gateway's light traffic. */
const SEGMENT_SIZE = 512;
const EARLIER = `n * interval '37 min'`;

/**
 * How far copy `n` of each capture is moved. Whole sessions are rotated through the span, so that each day has the
 * variety of ten. Trials stay with their runs, and the project whose prompt grew keeps the day on which it did.
 */
const copiesOf = (times: number): string => `
  select id, n, shift, timestamp + shift as timestamp from (
    select id, timestamp, run_id is null and project <> '${BLOATED_PROJECT}' as rotates,
      max(timestamp) over (partition by team, session) - min(timestamp) over () + interval '6 hours' as room
    from captures
  ) as originals, generate_series(1, ${times - 1}) as n,
    lateral (select ${EARLIER} + case when rotates then n * interval '216 hours' else '0' end as back) as moved,
    lateral (select case when back > room then interval '${SPAN_MS} ms' else '0' end - back as shift) as wrapped
  order by 4`;

const copyOfId = (id: string): string => `md5(${id}::text || n)::uuid`;

function copyOf({ name, type }: { name: string; type: string }, shift: string): string {
  if (type === 'uuid' && ID.test(name)) return copyOfId(`t.${name}`);
  if (name.endsWith('_ids'))
    return `case when t.${name} is not null then array(select ${copyOfId('one')} from unnest(t.${name}) as one) end`;
  if (type === 'timestamptz') return `t.${name} + ${shift}`;
  if (name.endsWith('_key') && type === 'int8') return `hashint8extended(t.${name}, n)`;
  return name === 'session' || name === 'name' ? `t.${name} || '-' || n` : `t."${name}"`;
}

export async function rebuildRollups(): Promise<void> {
  await pg()`truncate cost_rollups, cost_totals, session_costs`;
  for await (const rows of pg()<{ id: string }[]>`select id from captures order by timestamp`.cursor(50_000)) {
    await pg().begin((tx) =>
      adjustRollups(
        tx,
        rows.map(({ id }) => id),
        1,
      ),
    );
  }
}

export async function rebuildSearchIndex(): Promise<void> {
  await pg()`truncate search_segments, search_words`;
  await pg()`
    insert into search_segments (team, earliest, latest, size, capture_ids)
    select team, min(timestamp), max(timestamp), count(*), array_agg(id) from (
      select id, team, timestamp, (row_number() over (partition by team order by timestamp) - 1) / ${SEGMENT_SIZE} as part from captures
    ) as _ group by team, part`;
  await catchUpIndex();
}

/** Runs are made today. This spreads each benchmark's over the span of the traffic, their captures with them. */
export async function spreadRuns(): Promise<void> {
  await pg()`
    with place as (
      select id, now() - interval '1 hour' - ${SPAN_MS}::float8 * interval '1 ms' * 0.95
        * percent_rank() over (partition by team, project order by created_at desc, length(name) desc, name desc) - created_at as shift
      from runs
    ), moved as (
      update captures set timestamp = timestamp + shift from place where run_id = place.id
    )
    update runs set created_at = created_at + shift, finished_at = finished_at + shift from place where runs.id = place.id`;
}

/** Makes `times` as much of all that grows with use. The indexes are built afterwards, which is several times faster. */
export async function multiply(times: number): Promise<void> {
  const indexes = await pg()<{ name: string; definition: string }[]>`
    select indexname as name, indexdef as definition from pg_indexes
    where tablename = any(${Object.keys(TABLES)}::text[]) and indexname not in (select conname from pg_constraint)`;
  await pg().begin(async (tx) => {
    await tx.unsafe(`create temporary table copies on commit drop as ${copiesOf(times)}`);
    await tx`set local maintenance_work_mem = '1GB'`;
    for (const { name } of indexes) await tx`drop index ${tx(name)}`;
    for (const [table, capture] of Object.entries(TABLES)) {
      const columns = await tx<{ name: string; type: string }[]>`
        select column_name as name, udt_name as type from information_schema.columns
        where table_name = ${table} and is_generated = 'NEVER'`;
      const values = columns.map((column) => copyOf(column, capture ? 'copies.shift' : `-1 * ${EARLIER}`));
      // Rows are written in order of time, as they would have arrived. The widest are looked up, which saves sorting them.
      const rows = !capture
        ? `${table} as t, generate_series(1, ${times - 1}) as n`
        : KEYED_BY_CAPTURE.has(table)
          ? `copies, lateral (select * from ${table} where ${capture} = copies.id offset 0) as t`
          : `copies join ${table} as t on t.${capture} = copies.id order by copies.timestamp`;
      await tx.unsafe(`insert into ${table} (${columns.map(({ name }) => `"${name}"`)}) select ${values} from ${rows}`);
    }
    for (const { definition } of indexes) await tx.unsafe(definition);
  });
}
