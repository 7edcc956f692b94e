import type { TransactionSql } from 'postgres';
import { adjustRollups } from '@/services/captures/rollups/rollups';
import { unindexCaptures } from '@/services/captures/search/write-index';

/** Marks the stored summaries of these captures' runs as out of date. */
export async function touchRunsOf(tx: TransactionSql, ids: string[]): Promise<void> {
  await tx`update runs set revision = revision + 1 where id in (select run_id from captures where id = any(${ids}::uuid[]))`;
}

/**
 * Deletes the captures' content. Other captures may share its blocks, so those are only listed for `sweepBlocks` to
 * check.
 */
export async function removeContents(tx: TransactionSql, ids: string[]): Promise<void> {
  await unindexCaptures(tx, ids);
  await tx`
    with gone as (delete from capture_contents where capture_id = any(${ids}::uuid[]) returning capture_id, block_hashes)
    insert into loose_blocks (team, hash) select distinct team, unnest(block_hashes) from gone join captures on id = capture_id
    on conflict (team, hash) do update set mark = excluded.mark`;
}

/** Deletes captures, and subtracts them from the rollups. */
export async function removeCaptures(tx: TransactionSql, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await adjustRollups(tx, ids, -1);
  await touchRunsOf(tx, ids);
  await removeContents(tx, ids);
  await tx`
    with events as (delete from skill_events where capture_id = any(${ids}::uuid[]))
    delete from skill_loads where capture_id = any(${ids}::uuid[])`;
  await tx`
    with gone as (delete from captures where id = any(${ids}::uuid[]) returning id, timestamp, parent, events)
    delete from turn_links where (key, timestamp, capture_id) in (
      select jsonb_array_elements_text(parent->'keys')::bigint, timestamp, id from gone
      union all
      select (event->>'key')::bigint, timestamp, id from gone, jsonb_array_elements(events) as event
      where event->>'type' = 'brief')`;
}
