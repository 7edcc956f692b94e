import { and, type SQL, sql } from 'drizzle-orm';
import { asTsquery, type WordQuery } from '@/core/search/word-query';
import { db, type Transaction } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { beyond, cursorAt, placeOf, type Slice, timeOrder } from '@/services/captures/query/cursor';
import type { Bounds } from '@/services/time-range';
import { type Candidates, findCandidates } from './find-candidates';

/** The other filters of a search. */
interface Scope extends Bounds {
  /** The teams to search in, or null for all. These and the bounds only spare work: `conditions` must hold them too. */
  teams: string[] | null;
  conditions: SQL | undefined;
  /** The conditions for a slice, in a form that is quick to read in time order. */
  narrowed(slice: Slice): SQL | undefined;
}

type Match = { id: string; ms: number };

/** Goes on with a search for about `budget` captures. Gives the ids of the whole slice, or null if it needs more. */
type Searcher = (budget: number) => Promise<string[] | null>;

function hasWords(query: WordQuery): SQL {
  return sql`(select search @@ ${asTsquery(query)}::tsquery from capture_contents where capture_id = id)`;
}

/** Tests every capture within the other filters, in time order. */
function scanner(tx: Transaction, query: WordQuery, scope: Scope, slice: Slice): Searcher {
  const order = timeOrder(slice.direction);
  const found: string[] = [];
  let { cursor } = slice;
  return async (budget) => {
    const [{ ids = [], ms, id } = {}] = await tx.execute<{ ids?: string[]; ms?: number; id?: string }>(sql`
      with next as (
        select id, timestamp from ${captures} where ${scope.narrowed({ ...slice, cursor, limit: budget }) ?? sql`true`}
        order by ${order} limit ${budget}
      )
      select last.*, array(
        select id from (select * from next as ${captures} order by ${order} offset 0) as ${captures}
        where ${hasWords(query)} order by ${order} limit ${slice.limit - found.length}
      ) as ids
      from (select) as _ left join (
        select id, (extract(epoch from timestamp) * 1000)::float8 as ms from next as ${captures} order by ${order} offset ${budget - 1}
      ) as last on true`);
    if (found.push(...ids) === slice.limit || !id) return found;
    cursor = cursorAt({ id, timestamp: new Date(ms ?? 0) });
    return null;
  };
}

/** Tests the captures that the index gives. Segments overlap in time, so it ends once no further one can come earlier. */
function indexReader(tx: Transaction, query: WordQuery, scope: Scope, slice: Slice): Searcher {
  const { cursor, direction, limit } = slice;
  const sign = direction === '<' ? -1 : 1;
  const bounds = cursor ? { [direction === '<' ? 'to' : 'from']: placeOf(cursor).timestamp } : {};
  const candidates = findCandidates(tx, query, { ...scope, ...bounds }, direction);
  const wanted = and(scope.conditions, beyond(cursor, direction)) ?? sql`true`;
  let best: Match[] = [];
  let next: Candidates | undefined;

  // The concatenation makes Postgres fetch a segment's ids once, and not again for each place.
  const test = (taken: Candidates[]): Promise<Match[]> =>
    tx.execute<Match>(sql`
      select id, (extract(epoch from timestamp) * 1000)::float8 as ms from (
        select distinct ids[place + 1] as hit
        from json_to_recordset(${JSON.stringify(taken)}::text::json) as taken(segment bigint, places int[]),
          lateral (select capture_ids || '{}' as ids from search_segments where id = segment offset 0) as _,
          unnest(places) as place
      ) as hits, lateral (select id, timestamp from ${captures} where id = hit and ${wanted} offset 0) as ${captures}
      where ${hasWords(query)} order by ${timeOrder(direction)} limit ${limit}`);

  return async (budget) => {
    next ??= (await candidates.next()).value;
    for (let tested = 0; next && tested < budget; ) {
      const taken: Candidates[] = [];
      // A page's worth at first, which is often all that is needed, and then twice as many each time.
      for (const goal = 2 * tested + limit; next && tested < goal; next = (await candidates.next()).value) {
        taken.push(next);
        tested += next.places.length;
      }
      const merged = new Map([...best, ...(await test(taken))].map((match) => [match.id, match]));
      best = [...merged.values()].sort((a, b) => sign * (a.ms - b.ms || (a.id < b.id ? -1 : 1))).slice(0, limit);
      if (next && best.length === limit && sign * (next.start - (best.at(-1)?.ms ?? 0)) > 0) next = undefined;
    }
    return next ? null : best.map(({ id }) => id);
  };
}

/**
 * The ids of one page of the captures that have these words. Scanning is slow for a rare word, and the index for a
 * common word under a rare filter. So the two take turns with a growing budget, which costs little more than the
 * better of them.
 */
export function searchInOrder(
  query: WordQuery,
  scope: Scope,
  slice: Slice,
  firstBudget: number = 500,
): Promise<string[]> {
  return db().transaction(
    async (tx) => {
      const [scan, readIndex] = [scanner(tx, query, scope, slice), indexReader(tx, query, scope, slice)];
      for (let budget = Math.max(firstBudget, 2 * slice.limit); ; budget *= 4) {
        const found = (await scan(budget)) ?? (await readIndex(4 * budget));
        if (found) return found;
      }
    },
    { isolationLevel: 'repeatable read', accessMode: 'read only' },
  );
}
