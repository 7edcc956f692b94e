import { randomBytes } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import { CHUNK_BYTES, FORMAT, LENGTH_BYTES, type Section, SIGNATURE } from './format';

const REASONS: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EACCES: 'you may not write there',
  EROFS: 'the disk is read-only',
};

function chunkOf(bytes: Buffer): Buffer {
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([length, bytes]);
}

async function* chunked(sections: AsyncIterable<Section>): AsyncGenerator<Buffer> {
  for await (const section of sections) {
    for await (const bytes of section) {
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield chunkOf(bytes.subarray(at, at + CHUNK_BYTES));
    }
    yield chunkOf(Buffer.alloc(0));
  }
}

async function* signed(packed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield Buffer.from(`${SIGNATURE}${FORMAT}\n`);
  yield* packed;
}

/** An empty file is one that was made for the purpose, as by `mktemp`. */
async function isReplaceable(file: string): Promise<boolean> {
  const head = await buffer(createReadStream(file, { end: SIGNATURE.length - 1 }));
  return SIGNATURE.startsWith(head.toString('latin1'));
}

/** Where the file goes: through a link, and over nothing but an earlier backup. */
export async function backupTarget(file: string): Promise<string> {
  const existing = await stat(file).catch(() => null);
  if (existing?.isFile()) {
    if (await isReplaceable(file)) return realpath(file);
    throw new SkillgaugeError('conflict', `${file} exists and is no backup. Name another file, or remove that one.`);
  }
  if (existing || /(^-?|[/\\])$/.test(file))
    throw new SkillgaugeError('invalid', `"${file}" is not a file. Name the file to write.`);
  if ((await stat(dirname(file)).catch(() => null))?.isDirectory()) return file;
  throw new SkillgaugeError('not_found', `The folder ${dirname(file)} does not exist.`);
}

/** Returns the file's size. It appears whole or not at all, and only its owner can read it. */
export async function writeBackup(
  file: string,
  sections: AsyncIterable<Section>,
  signal?: AbortSignal,
): Promise<number> {
  const partial = `${file}.${randomBytes(4).toString('hex')}.partial`;
  const output = createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true });
  try {
    // Bodies are compressed already, so a higher level gains little.
    await pipeline(chunked(sections), createGzip({ level: 1, chunkSize: CHUNK_BYTES }), signed, output, { signal });
    await rename(partial, file);
    return output.bytesWritten;
  } catch (error) {
    await rm(partial, { force: true });
    if (!(error instanceof Error && 'syscall' in error) && !signal?.aborted) throw error;
    const reason = signal?.aborted ? 'it was interrupted' : REASONS[systemCode(error)];
    throw new SkillgaugeError('unavailable', `No backup was written to ${file}: ${reason ?? messageOf(error)}.`);
  }
}
