import { and, type SQL, sql } from 'drizzle-orm';
import { DAY_MS } from '@/core/time/time';
import { db } from '@/db/client';
import { dayNumber } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { beyond, cursorAt, type Place, type Slice, timeOrder } from './cursor';

/** The other filters of a search. */
interface Scope {
  /** The teams to search in, or null for all. */
  teams: string[] | null;
  conditions: SQL | undefined;
  narrowed(slice: Slice): SQL | undefined;
}

/**
 * Up to this budget, a word that is in a tenth of all captures is only scanned for. The index would list all its
 * matches.
 */
const LONGEST_SCAN = 32_000;
const SPANS_IN_DAYS = [1, 4, 16, 64, 256];
const NIL = '00000000-0000-0000-0000-000000000000';

/**
 * Tests the next `budget` captures in time order. `last` is the last one tested, or missing if there were fewer left.
 */
async function scan(
  words: string,
  scope: Scope,
  slice: Slice,
  budget: number,
): Promise<{ ids: string[]; last?: Place }> {
  const order = timeOrder(slice.direction);
  const [{ ids = [], ms, id } = {}] = await db().execute<{ ids?: string[]; ms?: number; id?: string }>(sql`
    with next as (
      select id, timestamp from ${captures} where ${scope.narrowed({ ...slice, limit: budget })} order by ${order} limit ${budget}
    )
    select last.*, array(
      select id from (select * from next as ${captures} order by ${order} offset 0) as ${captures}
      where (select search @@ ${words}::tsquery from capture_contents where capture_id = id) order by ${order} limit ${slice.limit}
    ) as ids
    from (select) as _ left join (
      select id, (extract(epoch from timestamp) * 1000)::float8 as ms from next as ${captures} order by ${order} offset ${budget - 1}
    ) as last on true`);
  return { ids, last: id ? { id, timestamp: new Date(ms ?? 0) } : undefined };
}

/** Whether a tenth of all captures have these words. Ids are hashes, so the lowest 100 are a uniform sample. */
async function isCommon(words: string): Promise<boolean> {
  const hits = await db().execute(sql`
    select from (select search from capture_contents order by capture_id limit 100) as sample where search @@ ${words}::tsquery`);
  return hits.length >= 10;
}

/**
 * Searches the full-text index, in some days or in all. Null if it finds over `budget` captures before the other
 * filters.
 */
async function searchIndex(
  words: string,
  scope: Scope,
  slice: Slice,
  budget: number,
  days?: number[],
): Promise<string[] | null> {
  const wanted = and(scope.conditions, beyond(slice.cursor, slice.direction));
  // As subqueries, the words and days are hidden from the planner, whose guess at them could make it read the whole table.
  const [row] = await db().execute<{ ids: string[] | null }>(sql`
    with found as materialized (
      select capture_id from capture_contents where search @@ (select ${words}::tsquery)
        ${days && sql`and array[day] && (select ${`{${days}}`}::text::int[])`}
        ${scope.teams ? sql`and array[team_name] && array(select json_array_elements_text(${JSON.stringify(scope.teams)}::text::json))` : undefined}
    )
    select case when cardinality(hits) <= ${budget} then array(
      select id from unnest(hits) as hit, lateral (select id, timestamp from ${captures} where id = hit and ${wanted} offset 0) as ${captures}
      order by ${timeOrder(slice.direction)} limit ${slice.limit}
    ) end as ids
    from (select array(select * from found limit ${budget + 1}) as hits offset 0) as _`);
  return row?.ids ?? null;
}

/**
 * The ids of one page of the captures that have these words. The full-text index is slow for a common word, since it is
 * not in time order, and scanning captures in time order is slow for a rare one. So the two are tried in turn with a
 * growing budget, which costs little more than the better of them.
 */
export async function searchInOrder(
  words: string,
  scope: Scope,
  slice: Slice,
  firstBudget: number = 500,
): Promise<string[]> {
  const found: string[] = [];
  const back = slice.direction === '<';
  let { cursor } = slice;
  const rest = (): Slice => ({ ...slice, cursor, limit: slice.limit - found.length });
  for (let budget = Math.max(firstBudget, 2 * slice.limit); found.length < slice.limit; budget *= 4) {
    const { ids, last } = await scan(words, scope, rest(), budget);
    if (found.push(...ids) === slice.limit || !last) break;
    cursor = cursorAt(last);
    if (budget < LONGEST_SCAN && (await isCommon(words))) continue;
    const all = await searchIndex(words, scope, rest(), budget);
    if (all) return [...found, ...all];

    let day = dayNumber(last.timestamp);
    for (const span of SPANS_IN_DAYS) {
      const days = Array.from({ length: span }, (_, index) => (back ? day - index : day + index));
      const within = await searchIndex(words, scope, rest(), 2 * budget, days);
      if (!within || found.push(...within) === slice.limit) break;
      day += back ? -span : span;
      cursor = cursorAt({ timestamp: new Date(Math.max(back ? day + 1 : day, 0) * DAY_MS), id: NIL });
    }
  }
  return found;
}
