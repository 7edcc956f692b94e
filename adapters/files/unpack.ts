import { createGunzip, type Gunzip } from 'node:zlib';
import { messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import { type Bytes, withHead } from './byte-stream';

/** Unlike `pipeline`, this ends only after the last write is done, or zlib would drop that write's output on a cut. */
async function feed(gunzip: Gunzip, source: Bytes): Promise<void> {
  for await (const chunk of source) {
    await new Promise<void>((resolve) => {
      gunzip.once('close', resolve).write(chunk, () => {
        gunzip.off('close', resolve);
        resolve();
      });
    });
    if (gunzip.destroyed) return;
  }
  gunzip.end();
}

async function* gunzipped(source: Bytes): Bytes {
  const gunzip = createGunzip({ chunkSize: 256 * 1024 });
  feed(gunzip, source).catch((error: Error) => gunzip.destroy(error));
  try {
    yield* gunzip;
  } catch (error) {
    for (let rest = gunzip.read(); rest; rest = gunzip.read()) yield rest;
    const code = systemCode(error);
    if (code === 'Z_BUF_ERROR') throw new SkillgaugeError('invalid', 'The gzip data is cut: it breaks off early.');
    if (code.startsWith('Z_')) throw new SkillgaugeError('invalid', `The gzip data is damaged: ${messageOf(error)}.`);
    throw error;
  }
}

/** zstd's own command needs to be told before it takes a larger window, and no log has one. */
const ZSTD_WINDOW_BYTES = 128 * 2 ** 20;
/** The decoder unpacks all that it is given at once, and four bytes can stand for 128 KB. */
const ZSTD_SLICE_BYTES = 1024;

async function* unzstded(source: Bytes): Bytes {
  const { Decompress } = await import('fzstd');
  const blocks: Uint8Array[] = [];
  const decoder = new Decompress((block) => {
    // fzstd has no option for this limit, and moves its whole window after each block.
    const window = (decoder as unknown as { s?: { e?: number } }).s?.e ?? 0;
    if (window > ZSTD_WINDOW_BYTES) throw new RangeError('its window is over 128 MB');
    blocks.push(block);
  });
  function* decode(slice: Uint8Array, last: boolean): Generator<Uint8Array> {
    try {
      decoder.push(slice, last);
    } catch (error) {
      yield* blocks.splice(0);
      const fault = last ? 'cut: it breaks off early' : `damaged: ${messageOf(error)}`;
      throw new SkillgaugeError('invalid', `The zstd data is ${fault}.`);
    }
    yield* blocks.splice(0);
  }
  for await (const chunk of source) {
    for (let at = 0; at < chunk.length; at += ZSTD_SLICE_BYTES)
      yield* decode(chunk.subarray(at, at + ZSTD_SLICE_BYTES), false);
  }
  yield* decode(new Uint8Array(), true);
}

/** A zstd frame, or the skippable one with which its parallel compressor begins (RFC 8878, 3.1). */
const ZSTD_MAGIC = /^(?:28b52ffd|5.2a4d18)/;

/** The bytes as they are, or unpacked if they start as gzip or zstd does. */
export async function unpack(source: Bytes): Promise<{ packed: boolean; chunks: Bytes }> {
  const { head, chunks } = await withHead(source, 4);
  const magic = head.toString('hex');
  if (magic.startsWith('1f8b')) return { packed: true, chunks: gunzipped(chunks) };
  return ZSTD_MAGIC.test(magic) ? { packed: true, chunks: unzstded(chunks) } : { packed: false, chunks };
}
