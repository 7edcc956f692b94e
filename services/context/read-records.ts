import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { batchesOf } from '@/core/batches';
import type { CaptureRecord } from '@/core/capture/record';
import { decompress } from '@/core/storage/compress';
import { unpackSharing } from '@/core/storage/pack-record';
import { pg } from '@/db/client';

const BATCH = 50;
const KEPT_CHARACTERS = 32e6;

/**
 * One team's records, one at a time, leaving the thread to others between them. A block is fetched and parsed once
 * however many records use it, so the records share their parts and must not be changed.
 */
export async function* readRecords(team: string, ids: string[]): AsyncGenerator<[string, CaptureRecord]> {
  const kept = new LRUCache<string, { value: unknown }>({ maxSize: KEPT_CHARACTERS });
  for (const batch of batchesOf(ids, BATCH)) {
    const contents = await pg()<{ id: string; block_hashes: string[]; body: Buffer }[]>`
      select capture_id as id, block_hashes, body from capture_contents
      where capture_id = any(${batch}::uuid[])`;
    const blocks = new Map(contents.flatMap(({ block_hashes }) => block_hashes.map((hash) => [hash, kept.get(hash)])));
    const missing = [...blocks].flatMap(([hash, block]) => (block ? [] : hash));
    const fetched = await pg()<{ hash: string; body: Buffer }[]>`
      select hash, body from blocks where team = ${team} and hash = any(${missing}::uuid[])`;
    for (const { hash, body } of fetched) {
      const text = decompress(body);
      const block = { value: JSON.parse(text) };
      blocks.set(hash, block);
      kept.set(hash, block, { size: text.length });
    }
    for (const { id, block_hashes, body } of contents) {
      await setImmediate();
      const values = block_hashes.map((hash) => blocks.get(hash)?.value);
      // Its content may have been deleted between the two queries.
      if (!values.includes(undefined)) yield [id, unpackSharing(body, values)];
    }
  }
}
