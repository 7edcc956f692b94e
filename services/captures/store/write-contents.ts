import type { TransactionSql } from 'postgres';
import { compressAll } from '@/adapters/compression/compress-all';
import { copyRows } from '@/db/copy-rows';
import { blocks } from '@/db/schema/blocks';
import { captureContents } from '@/db/schema/capture-contents';
import type { PreparedCapture } from './prepared-capture';

async function compressed<Row extends { body: string }>(
  rows: Row[],
): Promise<(Omit<Row, 'body'> & { body: Buffer })[]> {
  const bodies = await compressAll(rows.map(({ body }) => body));
  return rows.map((row, index) => ({ ...row, body: bodies[index] as Buffer }));
}

/** Writes the captures' content, and those of their blocks that the team does not have yet. */
export async function writeContents(tx: TransactionSql, team: string, captures: PreparedCapture[]): Promise<void> {
  const texts = new Map<string, string>();
  for (const capture of captures) for (const { hash, text } of capture.blocks) texts.set(hash, text);
  if (texts.size > 0) {
    const present = await tx<{ hash: string }[]>`
      select replace(hash::text, '-', '') as hash from blocks where hash = any(${[...texts.keys()]}::uuid[]) and team = ${team}`;
    for (const { hash } of present) texts.delete(hash);
  }
  const newBlocks = [...texts].map(([hash, body]) => ({ hash, team, body }));
  const contents = captures.flatMap(({ content }) => content ?? []);
  await copyRows(tx, blocks, await compressed(newBlocks));
  await copyRows(tx, captureContents, await compressed(contents));
}
