import { batchesOf } from '@/core/batches';
import { pg } from '@/db/client';
import { lockTeam } from '@/services/captures/store/lock-team';

/** Each check reads the block lists of all the team's captures, so it covers as many blocks as memory easily holds. */
const CHECKED_AT_ONCE = 200_000;
const FREED_AT_ONCE = 2000;

type BlockUse = { hash: string; mark: string; used: boolean };

/**
 * Whether any capture still uses each block in `loose_blocks`, the candidates for deletion, by hash. It takes no lock.
 */
export async function checkBlocks(team: string, after: string | null = null): Promise<BlockUse[]> {
  return pg()<BlockUse[]>`
    with loose as materialized (
      select hash, mark from loose_blocks where team = ${team} and (${after}::uuid is null or hash > ${after})
      order by hash limit ${CHECKED_AT_ONCE}
    ), uses as (
      select unnest(block_hashes) as hash from capture_contents join captures on id = capture_id
      where team = ${team} and exists (select from loose)
    ), used as materialized (
      select distinct hash from uses where hash in (select hash from loose)
    )
    select hash, mark, used.hash is not null as used from loose left join used using (hash) order by hash`;
}

/**
 * Deletes the blocks that were found unused, and takes all that were checked off the list. A block that was used or
 * released again since the check no longer has the same `mark` there, and is left alone.
 */
export async function freeUnusedBlocks(team: string, checked: BlockUse[]): Promise<void> {
  await pg().begin(async (tx) => {
    await lockTeam(tx, team);
    await tx`
      with unlisted as (
        delete from loose_blocks loose
        using json_to_recordset(${tx.json(checked)}::json) as checked(hash uuid, mark uuid, used boolean)
        where loose.team = ${team} and loose.hash = checked.hash and loose.mark = checked.mark
        returning loose.hash, used
      )
      delete from blocks where team = ${team} and hash in (select hash from unlisted where not used)`;
  });
}

/** Frees the blocks that nothing uses any more. */
export async function sweepBlocks(team: string): Promise<void> {
  let after: string | undefined;
  do {
    const checked = await checkBlocks(team, after);
    for (const batch of batchesOf(checked, FREED_AT_ONCE)) await freeUnusedBlocks(team, batch);
    after = checked[CHECKED_AT_ONCE - 1]?.hash;
  } while (after);
}
