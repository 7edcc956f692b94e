import type { TransactionSql } from 'postgres';

export const ARRIVALS_KEPT_MS = 10 * 60_000;

/** Tells live tails of captures that this transaction stores or changes. It holds the team's lock, so it may prune. */
export async function noteArrivals(tx: TransactionSql, team: string, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  await tx`
    with pruned as (
      delete from capture_arrivals
      where team = ${team} and stored_at < now() - ${ARRIVALS_KEPT_MS}::int * interval '1 millisecond'
    )
    insert into capture_arrivals (team, ids) values (${team}, ${ids}::uuid[])`;
}
