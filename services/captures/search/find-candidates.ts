import { and, gte, inArray, lte, sql } from 'drizzle-orm';
import { readPlaces, sortKey } from '@/core/search/postings';
import type { WordQuery } from '@/core/search/word-query';
import type { Transaction } from '@/db/client';
import { searchSegments } from '@/db/schema/search-index';
import type { Slice } from '@/services/captures/query/cursor';
import type { Bounds } from '@/services/time-range';

/** The captures of one segment that may match. */
export interface Candidates {
  segment: number;
  /** In the order of the search, none of them comes before this time, in milliseconds. */
  start: number;
  /** Indexes into its `capture_ids`, from 0. */
  places: number[];
}

/** By segment. Null stands for all of its captures. */
type Places = Map<number, Set<number> | null>;

/** Words are looked up in this many segments at first, and then in four times as many each time. */
const FIRST_SEGMENTS = 32;

async function withWord(tx: Transaction, among: Places, term: string): Promise<Places> {
  const isPrefix = term.endsWith('*');
  const word = isPrefix ? term.slice(0, -1) : term;
  const found = await tx.execute<{ id: number; lines: string }>(sql`
    select id::float8, string_agg(split_part(line, chr(10), 1), chr(10)) as lines
    from unnest(${`{${[...among.keys()]}}`}::text::bigint[]) as id, lateral (
      select unnest((string_to_array(postings, ${`\n${word}${isPrefix ? '' : ' '}`}))[2:]) as line from search_words
      where segment = id and last_word >= ${sortKey(word)} and first_word <= ${sortKey(isPrefix ? `${word}\uffff` : word)}
    ) as lines group by id`);
  const left: Places = new Map();
  for (const { id, lines } of found) {
    const [places, before] = [readPlaces(lines), among.get(id)];
    if (before) for (const place of places) if (!before.has(place)) places.delete(place);
    if (places.size > 0) left.set(id, places);
  }
  return left;
}

/** The longest word goes first, since it is likely to leave the fewest segments to look in. */
async function withAll(tx: Transaction, among: Places, words: string[]): Promise<Places> {
  let left = among;
  for (const word of words.toSorted((a, b) => b.length - a.length))
    if (left.size > 0) left = await withWord(tx, left, word);
  return left;
}

async function matching(tx: Transaction, segments: number[], { all, anyOf = [] }: WordQuery): Promise<Places> {
  const shared = await withAll(tx, new Map(segments.map((id) => [id, null])), all);
  if (anyOf.length === 0) return shared;
  const union: Places = new Map();
  for (const words of anyOf) {
    for (const [id, places] of await withAll(tx, shared, words))
      union.set(id, new Set([...(union.get(id) ?? []), ...(places ?? [])]));
  }
  return union;
}

/**
 * The captures that the index has under these words, and those that it has yet to take in, in order of their segments'
 * times. `tx` must keep one snapshot, since writers merge segments.
 */
export async function* findCandidates(
  tx: Transaction,
  query: WordQuery,
  { teams, from, to }: Bounds & { teams: string[] | null },
  direction: Slice['direction'],
): AsyncGenerator<Candidates, undefined> {
  const { team, earliest, latest } = searchSegments;
  const inScope = and(teams ? inArray(team, teams) : undefined, from && gte(latest, from), to && lte(earliest, to));
  const [edge, order] = direction === '<' ? [latest, sql`desc`] : [earliest, sql`asc`];
  const segments = await tx.execute<{ id: number; start: number; waiting: number }>(sql`
    select id::float8, round(date_part('epoch', ${edge}) * 1000) as start, case when indexed then 0 else size end as waiting
    from ${searchSegments} where ${inScope ?? sql`true`} order by ${edge} ${order}`);
  for (let [at, count] = [0, FIRST_SEGMENTS]; at < segments.length; at += count, count *= 4) {
    const next = segments.slice(at, at + count);
    const indexed = next.filter(({ waiting }) => waiting === 0).map(({ id }) => id);
    const found = await matching(tx, indexed, query);
    for (const { id, start, waiting } of next) {
      const places = [...(found.get(id) ?? Array(waiting).keys())];
      if (places.length > 0) yield { segment: id, start, places };
    }
  }
}
