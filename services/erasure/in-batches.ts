import type { PendingQuery, Row, TransactionSql } from 'postgres';
import { pg } from '@/db/client';
import { lockTeam } from '@/services/captures/store/lock-team';

/** The size of an import's batch, so that a deletion holds the team's lock no longer than an import does. */
const BATCH = 500;

/** A condition on the columns of `captures`. A function, since a fragment of SQL can be awaited by mistake. */
export type Condition = () => PendingQuery<Row[]>;

export const HAS_CONTENT: Condition = () => pg()`exists (select from capture_contents where capture_id = id)`;

/**
 * Runs `work` in a transaction that holds the team's lock, and marks the team as due for `sweepTeam`. Its context
 * audits go, since they quote prompts.
 */
export async function withTeamLock(team: string, work: (tx: TransactionSql) => Promise<unknown>): Promise<void> {
  await pg().begin(async (tx) => {
    await lockTeam(tx, team);
    await tx`update teams set erases = true, sweep_due = gen_random_uuid() where name = ${team}`;
    await tx`delete from context_audits where team = ${team}`;
    await work(tx);
  });
}

/**
 * Runs `work` on the team's matching captures, oldest first and one transaction per batch, and counts them. After
 * `work` they must no longer match. They are selected outside the lock, since that may scan all of the team's captures.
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
    if (ids.length > 0) await withTeamLock(team, (tx) => work(tx, ids));
    count += ids.length;
    from = rows[BATCH - 1]?.timestamp;
    if (!from) return count;
  }
}
