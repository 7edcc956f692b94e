import type { TransactionSql } from 'postgres';

export const ARRIVALS_KEPT_MS = 10 * 60_000;

/**
 * Records which captures this transaction stores or changes, for `tailCaptures`. It also deletes the team's old
 * entries, which is safe because the caller holds the team's lock.
 */
export async function noteArrivals(tx: TransactionSql, team: string, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await tx`
    with pruned as (
      delete from capture_arrivals
      where team = ${team} and stored_at < now() - ${ARRIVALS_KEPT_MS}::int * interval '1 millisecond'
    )
    insert into capture_arrivals (team, ids) values (${team}, ${ids}::uuid[])`;
}
