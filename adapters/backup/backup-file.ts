import { randomBytes } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline as connectStreams } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { type Manifest, manifestSchema } from '@/core/backup/manifest';
import { messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import { tryParseJson } from '@/core/json';

// A backup is one line that names its format, and then a gzip stream, whose length and checksum cover all the rest.
// That holds sections: the manifest, and each table in Postgres's binary COPY format. A section is a run of chunks,
// each led by its length, and ends with an empty one.
const SIGNATURE = 'Skillgauge backup, format ';
const FORMAT = 1;
const LENGTH_BYTES = 4;
export const CHUNK_BYTES = 1 << 20;

export type Section = AsyncIterable<Buffer> | Iterable<Buffer>;

const WRITE_FAILURES: Record<string, string> = {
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

/** True for an earlier backup, and for an empty file, such as `mktemp` makes. */
async function isReplaceable(file: string): Promise<boolean> {
  const head = await buffer(createReadStream(file, { end: SIGNATURE.length - 1 }));
  return SIGNATURE.startsWith(head.toString('latin1'));
}

/** The path to write to, with a link resolved. An existing file is refused unless it is an earlier backup. */
export async function backupTarget(file: string): Promise<string> {
  const existing = await stat(file).catch(() => null);
  if (existing?.isFile()) {
    if (await isReplaceable(file)) return realpath(file);
    throw new SkillgaugeError('conflict', `${file} exists and is not a backup. Name another file, or remove that one.`);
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
    const reason = signal?.aborted ? 'it was interrupted' : WRITE_FAILURES[systemCode(error)];
    throw new SkillgaugeError('unavailable', `No backup was written to ${file}: ${reason ?? messageOf(error)}.`);
  }
}

export interface OpenBackup {
  manifest: Manifest;
  bytes: number;
  /** The next table's rows. */
  table(): AsyncGenerator<Buffer>;
  /** Reads to the end, where the checksum is. */
  finish(): Promise<void>;
}

/** How gzip and zip files begin. */
const ARCHIVES = ['\x1f\x8b', 'PK'];

const CUT = 'is cut short. It may not have been copied to its end';
const DAMAGED = 'is damaged: its content does not match its checksum or its format';

function invalidFile(file: string, problem: string): SkillgaugeError {
  return new SkillgaugeError('invalid', `${file} ${problem}.`);
}

/** Where the gzip stream starts, and the file's size. */
async function readSignature(file: string): Promise<{ start: number; bytes: number }> {
  const found = await stat(file).catch(() => null);
  if (!found) throw new SkillgaugeError('not_found', `There is no file ${file}.`);
  if (!found.isFile()) throw invalidFile(file, 'is not a file');
  if (found.size === 0) throw invalidFile(file, 'is empty');
  const head = (await buffer(createReadStream(file, { end: 63 }))).toString('latin1');
  const [line, format] = new RegExp(`^${SIGNATURE}(\\d+)\n`).exec(head) ?? [];
  if (line && Number(format) > FORMAT)
    throw invalidFile(file, 'was written by a newer Skillgauge. Upgrade to restore it');
  if (line && Number(format) === FORMAT) return { start: line.length, bytes: found.size };
  if (`${SIGNATURE}${FORMAT}`.startsWith(head)) throw invalidFile(file, CUT);
  if (head.startsWith(SIGNATURE)) throw invalidFile(file, 'is damaged. It may have been copied or saved as text');
  const advice = ARCHIVES.some((start) => head.startsWith(start))
    ? 'If it was packed, unpack it first'
    : 'Captures go in with "skillgauge import"';
  throw invalidFile(file, `is not a Skillgauge backup. ${advice}`);
}

async function* readChunks(file: string, start: number): AsyncGenerator<Buffer> {
  // Reading from the last stream reports the failure of any.
  const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
  const unpacked = connectStreams(createReadStream(file, { start }), gunzip, () => {});
  let pending = Buffer.alloc(0);
  try {
    for await (const bytes of unpacked) {
      pending = Buffer.concat([pending, bytes]);
      while (pending.length >= LENGTH_BYTES) {
        if (pending.readUInt32BE() > CHUNK_BYTES) throw invalidFile(file, DAMAGED);
        const end = LENGTH_BYTES + pending.readUInt32BE();
        if (pending.length < end) break;
        yield pending.subarray(LENGTH_BYTES, end);
        pending = pending.subarray(end);
      }
    }
  } catch (error) {
    const code = systemCode(error);
    throw code.startsWith('Z_') ? invalidFile(file, code === 'Z_BUF_ERROR' ? CUT : DAMAGED) : error;
  }
  if (pending.length > 0) throw invalidFile(file, DAMAGED);
}

export async function readBackup<Result>(file: string, use: (backup: OpenBackup) => Promise<Result>): Promise<Result> {
  const { start, bytes } = await readSignature(file);
  const chunks = readChunks(file, start);
  async function* section(most: number = Number.POSITIVE_INFINITY): AsyncGenerator<Buffer> {
    for (let size = 0; ; ) {
      const { value, done } = await chunks.next();
      size += done ? 0 : value.length;
      if (done || size > most) throw invalidFile(file, DAMAGED);
      if (value.length === 0) return;
      yield value;
    }
  }
  async function finish(): Promise<void> {
    if (!(await chunks.next()).done) throw invalidFile(file, DAMAGED);
  }
  try {
    const manifest = manifestSchema.safeParse(tryParseJson((await buffer(section(CHUNK_BYTES))).toString())).data;
    if (!manifest) throw invalidFile(file, DAMAGED);
    return await use({ manifest, bytes, table: section, finish });
  } finally {
    await chunks.return(undefined);
  }
}

/** Reads the whole file, so that a cut or damaged one is refused before the database is touched. */
export function checkBackup(file: string): Promise<Manifest> {
  return readBackup(file, async ({ manifest, table, finish }) => {
    for (const _table of manifest.tables) for await (const _chunk of table());
    await finish();
    return manifest;
  });
}
