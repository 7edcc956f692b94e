import type { TransactionSql } from 'postgres';
import { batchesOf } from '@/core/batches';
import { writePostings } from '@/core/search/postings';
import { pg } from '@/db/client';
import { copyRows } from '@/db/copy-rows';
import { searchWords } from '@/db/schema/search-index';
import { lockTeam } from '@/services/captures/store/lock-team';

/**
 * Fewer captures than `least` wait, until there are `merged` of them: a search takes longer with more segments. With
 * `most`, the line of a word that all of a segment's captures have still fits a row.
 */
const SEGMENT = { least: 256, merged: 512, most: 1000 };

interface Searchable {
  id: string;
  timestamp: Date;
  search: string;
}

async function writeSegment(tx: TransactionSql, team: string, captures: Searchable[]): Promise<void> {
  const indexed = captures.length >= SEGMENT.least;
  const times = captures.map(({ timestamp }) => timestamp.getTime());
  const [segment] = await tx<{ id: number }[]>`
    insert into search_segments (team, earliest, latest, size, indexed, capture_ids)
    values (${team}, ${new Date(Math.min(...times))}, ${new Date(Math.max(...times))}, ${captures.length}, ${indexed},
      ${`{${captures.map(({ id }) => id)}}`}::text::uuid[])
    returning id::float8`;
  if (!segment || !indexed) return;
  const pages = writePostings(captures.map(({ search }) => search));
  await copyRows(
    tx,
    searchWords,
    pages.map((page) => ({ segment: segment.id, ...page })),
  );
}

/** Merges the newest of the team's waiting segments into one. False if they have too few captures for that. */
async function indexWaiting(tx: TransactionSql, team: string): Promise<boolean> {
  const taken = await tx<{ capture_ids: string[] }[]>`
    with waiting as (
      select id, size, sum(size) over (order by id desc) as through from search_segments
      where team = ${team} and not indexed order by id desc limit ${SEGMENT.merged}
    )
    delete from search_segments
    where id = any(array(select id from waiting where through - size < ${SEGMENT.merged}
      and (select max(through) from waiting) >= ${SEGMENT.merged}))
    returning capture_ids`;
  if (taken.length === 0) return false;
  const captures = await tx<Searchable[]>`
    select id, (select timestamp from captures where id = wanted.id), search
    from unnest(${[...new Set(taken.flatMap(({ capture_ids }) => capture_ids))]}::uuid[]) as wanted(id), lateral (
      select array_to_string(tsvector_to_array(search), ' ') as search from capture_contents where capture_id = id offset 0
    ) as content`;
  if (captures.length > 0) await writeSegment(tx, team, captures);
  return true;
}

/** Makes stored captures findable. The caller holds the team's lock. */
export async function indexCaptures(tx: TransactionSql, team: string, captures: Searchable[]): Promise<void> {
  if (captures.length === 0) return;
  for (const batch of batchesOf(captures, SEGMENT.most)) await writeSegment(tx, team, batch);
  await indexWaiting(tx, team);
}

/**
 * For captures whose search words change or go. Their segments lose all their words, and wait to be indexed again.
 * The caller holds the team's lock, and has not deleted the rows of `captures` yet.
 */
export async function unindexCaptures(tx: TransactionSql, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await tx`
    with changed as (select id, team, timestamp from captures where id = any(${ids}::uuid[])),
    emptied as (
      update search_segments as segment set indexed = false
      from (select team, min(timestamp) as first, max(timestamp) as last from changed group by team) as span
      where segment.team = span.team and indexed and latest >= span.first and earliest <= span.last
        and (select bool_or(member in (select id from changed)) from unnest(capture_ids) as member)
      returning id
    )
    delete from search_words where segment = any(array(select id from emptied))`;
}

/** Indexes what waits after an upgrade or a deletion, of one team or of all. A transaction takes one segment. */
export async function catchUpIndex({ team, signal }: { team?: string; signal?: AbortSignal } = {}): Promise<void> {
  const behind = await pg()<{ name: string }[]>`
    select team as name from search_segments where not indexed and team = coalesce(${team ?? null}, team)
    group by team having sum(size) >= ${SEGMENT.merged}`;
  for (const { name } of behind) {
    do signal?.throwIfAborted();
    while (await pg().begin((tx) => lockTeam(tx, name).then(() => indexWaiting(tx, name))));
  }
}
