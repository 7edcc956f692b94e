import { constants, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DIALECT_NAMES } from '@/core/records/capture';
import { TOOL_LOOP_REPLIES } from '@/testing/tool-loop-replies';
import { chatEvent } from '@/testing/upstream';
import { BodyCopy, KEPT_END_BYTES } from './body-copy';
import { timeToFirstToken } from './call-record';
import { decodeBody } from './decode-body';
import type { Arrival } from './relayed-call';

describe('BodyCopy', () => {
  it('keeps all of a body up to its limit, and the two ends of a longer one', () => {
    const limit = 3 * KEPT_END_BYTES;
    const property = fc.property(fc.array(fc.nat(KEPT_END_BYTES * 2), { maxLength: 8 }), (sizes) => {
      const chunks = sizes.map((size, index) => Buffer.alloc(size, index));
      const copy = new BodyCopy(limit);
      for (const chunk of chunks) copy.add(chunk);
      const all = Buffer.concat(chunks);
      const ends = Buffer.concat([all.subarray(0, KEPT_END_BYTES), all.subarray(-KEPT_END_BYTES)]);
      expect(Buffer.concat(copy.kept()).equals(all.length > limit ? ends : all)).toBe(true);
      expect(copy.gapAt).toBe(all.length > limit ? KEPT_END_BYTES : undefined);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('decodeBody', () => {
  it('reads a compressed body as far as it got', async () => {
    const torn = gzipSync('Half a thought', { finishFlush: constants.Z_SYNC_FLUSH });
    expect(String((await decodeBody(torn, { encoding: 'GZIP' })).data)).toBe('Half a thought');
  });

  it('never throws, whatever the bytes', async () => {
    const encodings = fc.constantFrom('gzip', 'deflate', 'br', 'zstd', 'identity', 'unheard-of');
    const property = fc.asyncProperty(fc.uint8Array(), encodings, async (bytes, encoding) => {
      expect((await decodeBody(Buffer.from(bytes), { encoding })).data).toBeInstanceOf(Buffer);
    });
    await fc.assert(property, { seed: 1 });
  });

  it('stops short of the end of a bomb', async () => {
    const member = gzipSync(Buffer.alloc(2 ** 24));
    const { data, gapAt } = await decodeBody(Buffer.concat(Array(600).fill(member)), { encoding: 'gzip' });
    expect([data.length, gapAt]).toEqual([2 * KEPT_END_BYTES, KEPT_END_BYTES]);
  });
});

describe('timeToFirstToken', () => {
  /** The pieces arrive 10 ms apart. */
  function arriving(pieces: Buffer[]): [Buffer, Arrival[]] {
    const arrivals = pieces.map((_, index): Arrival => [Buffer.concat(pieces.slice(0, index + 1)).length, 10 * index]);
    return [Buffer.concat(pieces), arrivals];
  }
  const FIRST_WITH_CONTENT = {
    'openai-chat': 20,
    'openai-responses': 30,
    'anthropic-messages': 40,
    gemini: 10,
    'bedrock-converse': 20,
  };

  it.each(DIALECT_NAMES)('passes over the pings and openings of %s, compressed or not', async (dialect) => {
    const events = [': ping\n\n', ...TOOL_LOOP_REPLIES[dialect](false, 'id').events].map((event) => Buffer.from(event));
    for (const encoding of [undefined, 'gzip']) {
      const [reply, arrivals] = arriving(encoding ? events.map((event) => gzipSync(event)) : events);
      expect(await timeToFirstToken(dialect, reply, { encoding }, arrivals)).toBe(FIRST_WITH_CONTENT[dialect]);
    }
  });

  it('is unknown if no token came', async () => {
    const [reply, arrivals] = arriving([Buffer.from(chatEvent({ role: 'assistant', content: '' }))]);
    expect(await timeToFirstToken('openai-chat', reply, {}, arrivals)).toBeUndefined();
  });
});
