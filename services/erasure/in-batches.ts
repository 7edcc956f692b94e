import type { PendingQuery, Row, TransactionSql } from 'postgres';
import { pg } from '@/db/client';
import { lockTeam } from '@/services/captures/store/lock-team';

/** As many as a writer commits at once, so that the team's imports wait no longer than they do for each other. */
const BATCH = 500;

/** A condition on the columns of `captures`. A function, since a fragment of SQL can be awaited by mistake. */
export type Condition = () => PendingQuery<Row[]>;

export const HAS_CONTENT: Condition = () => pg()`exists (select from capture_contents where capture_id = id)`;

/** Takes its turn among the team's writers. */
export async function asWriter(team: string, work: (tx: TransactionSql) => Promise<unknown>): Promise<void> {
  await pg().begin(async (tx) => {
    await lockTeam(tx, team);
    await tx`update teams set erases = true, sweep_due = gen_random_uuid() where name = ${team}`;
    await work(tx);
  });
}

/**
 * Works through the team's matching captures, oldest first, one transaction a batch, and counts them. `work` must end
 * their matching. They are looked for outside the lock, since that may read the whole team.
 */
export async function inBatches(
  team: string,
  matching: Condition,
  work: (tx: TransactionSql, ids: string[]) => Promise<void>,
  signal?: AbortSignal,
): Promise<number> {
  let count = 0;
  for (let from: Date | undefined; ; ) {
    signal?.throwIfAborted();
    const rows = await pg()<{ id: string; timestamp: Date }[]>`
      select id, timestamp from captures
      where team = ${team} and ${matching()} ${from ? pg()`and timestamp >= ${from}` : pg()``}
      order by timestamp limit ${BATCH}`;
    const ids = rows.map(({ id }) => id);
    if (ids.length > 0) await asWriter(team, (tx) => work(tx, ids));
    count += ids.length;
    from = rows[BATCH - 1]?.timestamp;
    if (!from) return count;
  }
}
