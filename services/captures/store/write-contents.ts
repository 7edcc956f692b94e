import type { TransactionSql } from 'postgres';
import { compressAll } from '@/adapters/compression/compress-all';
import { copyRows } from '@/db/copy-rows';
import { blocks } from '@/db/schema/blocks';
import { captureContents } from '@/db/schema/capture-contents';
import type { PreparedCapture } from './prepared-capture';

/** Writes the captures' content, and those of their blocks that the team does not have yet. */
export async function writeContents(tx: TransactionSql, team: string, captures: PreparedCapture[]): Promise<void> {
  const texts = new Map<string, string>();
  for (const capture of captures) for (const { hash, text } of capture.blocks) texts.set(hash, text);
  if (texts.size > 0) {
    const present = await tx<{ hash: string }[]>`
      select replace(hash::text, '-', '') as hash from blocks where hash = any(${[...texts.keys()]}::uuid[]) and team = ${team}`;
    for (const { hash } of present) texts.delete(hash);
  }
  const bodies = await compressAll([...texts.values()]);
  const newBlocks = [...texts.keys()].map((hash, index) => ({ hash, team, body: bodies[index] as Buffer }));
  const contents = captures.flatMap(({ content }) => content ?? []);
  await copyRows(tx, blocks, newBlocks);
  await copyRows(tx, captureContents, contents);
}
