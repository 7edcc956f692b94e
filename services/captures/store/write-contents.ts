import type { TransactionSql } from 'postgres';
import { compress } from '@/core/storage/compress';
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
  await copyRows(
    tx,
    blocks,
    [...texts].map(([hash, text]) => ({ hash, team, body: compress(text) })),
  );
  await copyRows(
    tx,
    captureContents,
    captures.flatMap(({ content }) => content ?? []),
  );
}
