import type { TransactionSql } from 'postgres';

type Keeping = { keep_content: boolean; erases: boolean };

/**
 * Creates the team if it is new, and locks its row until the transaction ends. With one writer per team at a time,
 * duplicate checks, links and rollups stay correct across processes.
 */
export async function lockTeam(tx: TransactionSql, team: string): Promise<Keeping> {
  const [, [locked]] = await Promise.all([
    tx`insert into teams (name) values (${team}) on conflict do nothing`,
    tx<Keeping[]>`select keep_content, erases from teams where name = ${team} for no key update`,
  ]);
  return locked ?? { keep_content: true, erases: false };
}
