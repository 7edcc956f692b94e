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

/** The bytes as they are, or unpacked if they start as gzip does. */
export async function unpack(source: Bytes): Promise<{ packed: boolean; chunks: Bytes }> {
  const { head, chunks } = await withHead(source, 2);
  const packed = head[0] === 0x1f && head[1] === 0x8b;
  return { packed, chunks: packed ? gunzipped(chunks) : chunks };
}
