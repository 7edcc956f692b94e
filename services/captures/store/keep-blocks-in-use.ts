import type { TransactionSql } from 'postgres';
import type { PreparedCapture } from './prepared-capture';

/** Keeps a sweep that is under way from freeing the blocks that these captures use. */
export async function keepBlocksInUse(tx: TransactionSql, team: string, captures: PreparedCapture[]): Promise<void> {
  const hashes = new Set(captures.flatMap(({ content }) => content?.block_hashes ?? []));
  await tx`delete from loose_blocks where team = ${team} and hash = any(${[...hashes]}::uuid[])`;
}
