import type { TransactionSql } from 'postgres';
import type { PreparedCapture } from './prepared-capture';

/** Takes these captures' blocks off the list of candidates for deletion, so that a running `sweepBlocks` keeps them. */
export async function keepBlocksInUse(tx: TransactionSql, team: string, captures: PreparedCapture[]): Promise<void> {
  const hashes = new Set(captures.flatMap(({ content }) => content?.block_hashes ?? []));
  await tx`delete from loose_blocks where team = ${team} and hash = any(${[...hashes]}::uuid[])`;
}
