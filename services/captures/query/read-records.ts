import { setImmediate } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { CaptureRecord } from '@/core/records/record';
import { decompress } from '@/core/storage/compress';
import { unpackSharing } from '@/core/storage/pack-record';
import { pg } from '@/db/client';
import type { CaptureRow } from '@/db/schema/captures';
import { unpackAll } from './load-records';

const BATCH = 50;
const KEPT_CHARACTERS = 16e6;

interface Content {
  id: string;
  team: string;
  /** Joined by commas, which is read several times faster than an array. */
  hashes: string;
  body: Buffer;
}

/** A record for each id, in order, or undefined for a capture with no content. */
async function* inOrder(ids: Iterable<string>): AsyncGenerator<[string, CaptureRecord | undefined]> {
  const parsed = new LRUCache<string, { value: unknown }>({ maxSize: KEPT_CHARACTERS });
  const hashesOf = ({ hashes }: Content): string[] => (hashes ? hashes.split(',') : []);

  async function* read(batch: string[]): AsyncGenerator<[string, CaptureRecord | undefined]> {
    const contents = await pg()<Content[]>`
      select id, team, array_to_string(block_hashes, ',') as hashes, body
      from captures join capture_contents on capture_id = id where id = any(${batch}::uuid[])`;
    // A block is named by the hash of its text, so the cache can be shared between teams.
    const blocks = new Map<string, Buffer | { value: unknown } | undefined>();
    for (const content of contents) for (const hash of hashesOf(content)) blocks.set(hash, undefined);
    for (const hash of blocks.keys()) blocks.set(hash, parsed.get(hash));
    const missing = [...blocks].flatMap(([hash, block]) => (block ? [] : hash));
    const teams = [...new Set(contents.map(({ team }) => team))];
    const fetched = await pg()<{ hash: string; body: Buffer }[]>`
      select hash, body from blocks where team = any(${teams}::text[]) and hash = any(${missing}::uuid[])`;
    for (const { hash, body } of fetched) blocks.set(hash, body);

    // Blocks stay compressed until a record needs them, since a batch of large captures would not fit in memory.
    function blockValue(hash: string): unknown {
      const block = blocks.get(hash);
      if (!Buffer.isBuffer(block)) return block?.value;
      const known = parsed.get(hash);
      if (known) return known.value;
      const text = decompress(block);
      const value: unknown = JSON.parse(text);
      parsed.set(hash, { value }, { size: text.length });
      return value;
    }
    async function unpack(content: Content): Promise<CaptureRecord | undefined> {
      const values = hashesOf(content).map(blockValue);
      // A block is missing. `unpackAll` finds out whether the content was deleted between the two queries, or is
      // damaged.
      return values.includes(undefined)
        ? (await unpackAll([content.id])).get(content.id)
        : unpackSharing(content.body, values);
    }

    let last: [string, CaptureRecord | undefined] | undefined;
    for (const id of batch) {
      await setImmediate();
      const content = contents.find((each) => each.id === id);
      if (last?.[0] !== id) last = [id, content && (await unpack(content))];
      yield last;
    }
  }

  let batch: string[] = [];
  for (const id of ids) {
    if (batch.push(id) < BATCH) continue;
    yield* read(batch);
    batch = [];
  }
  if (batch.length > 0) yield* read(batch);
}

/**
 * The records of those captures that have content, in order and one at a time, yielding to the event loop between them.
 * A block is parsed once however many records use it, so the records share objects and must not be changed.
 */
export async function* readRecords(ids: Iterable<string>): AsyncGenerator<[string, CaptureRecord]> {
  for await (const [id, record] of inOrder(ids)) if (record) yield [id, record];
}

/** The same for each row, with the later request that brought its tools' results. */
export async function* readWithAnswers<Row extends Pick<CaptureRow, 'id' | 'answer_id'>>(
  rows: readonly Row[],
): AsyncGenerator<{ row: Row; record?: CaptureRecord; answer?: CaptureRecord }> {
  const records = inOrder(rows.flatMap(({ id, answer_id }) => (answer_id ? [id, answer_id] : id)));
  const next = async (): Promise<CaptureRecord | undefined> => (await records.next()).value?.[1];
  for (const row of rows) yield { row, record: await next(), answer: row.answer_id ? await next() : undefined };
}
