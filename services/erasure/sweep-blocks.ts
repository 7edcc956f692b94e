import { batchesOf } from '@/core/batches';
import { pg } from '@/db/client';
import { lockTeam } from '@/services/captures/store/lock-team';

/** Each judgement reads all of the team's lists of blocks, so it takes as many as memory easily holds. */
const JUDGED_AT_ONCE = 200_000;
const SETTLED_AT_ONCE = 2000;

type Verdict = { hash: string; mark: string; used: boolean };

/** Whether anything uses each of the team's loose blocks, in order of hash. It takes no lock. */
export async function judgeBlocks(team: string, after: string | null = null): Promise<Verdict[]> {
  return pg()<Verdict[]>`
    with loose as materialized (
      select hash, mark from loose_blocks where team = ${team} and (${after}::uuid is null or hash > ${after})
      order by hash limit ${JUDGED_AT_ONCE}
    ), uses as (
      select unnest(block_hashes) as hash from capture_contents join captures on id = capture_id
      where team = ${team} and exists (select from loose)
    ), used as materialized (
      select distinct hash from uses where hash in (select hash from loose)
    )
    select hash, mark, used.hash is not null as used from loose left join used using (hash) order by hash`;
}

/** A writer that has used a block since its verdict has taken the mark away, so that block stays. */
export async function settleBlocks(team: string, verdicts: Verdict[]): Promise<void> {
  await pg().begin(async (tx) => {
    await lockTeam(tx, team);
    await tx`
      with settled as (
        delete from loose_blocks loose
        using json_to_recordset(${tx.json(verdicts)}::json) as verdict(hash uuid, mark uuid, used boolean)
        where loose.team = ${team} and loose.hash = verdict.hash and loose.mark = verdict.mark
        returning loose.hash, used
      )
      delete from blocks where team = ${team} and hash in (select hash from settled where not used)`;
  });
}

/** Frees the blocks that nothing uses any more. */
export async function sweepBlocks(team: string): Promise<void> {
  let after: string | undefined;
  do {
    const verdicts = await judgeBlocks(team, after);
    for (const batch of batchesOf(verdicts, SETTLED_AT_ONCE)) await settleBlocks(team, batch);
    after = verdicts[JUDGED_AT_ONCE - 1]?.hash;
  } while (after);
}
