import type { TransactionSql } from 'postgres';

type Keeping = { keep_content: boolean; erases: boolean };

/**
 * Makes the team if it is new, and holds it until the transaction ends. One writer a team at a time is what keeps
 * duplicate checks, links and rollups right across processes.
 */
export async function lockTeam(tx: TransactionSql, team: string): Promise<Keeping> {
  const [, [locked]] = await Promise.all([
    tx`insert into teams (name) values (${team}) on conflict do nothing`,
    tx<Keeping[]>`select keep_content, erases from teams where name = ${team} for no key update`,
  ]);
  return locked ?? { keep_content: true, erases: false };
}
