import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { type Manifest, manifestSchema } from '@/core/backup/manifest';
import { SkillgaugeError, systemCode } from '@/core/errors';
import { tryParseJson } from '@/core/json';
import { CHUNK_BYTES, FORMAT, LENGTH_BYTES, SIGNATURE } from './format';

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

function bad(file: string, problem: string): SkillgaugeError {
  return new SkillgaugeError('invalid', `${file} ${problem}.`);
}

/** Where the gzip stream starts, and the file's size. */
async function readSignature(file: string): Promise<{ start: number; bytes: number }> {
  const found = await stat(file).catch(() => null);
  if (!found) throw new SkillgaugeError('not_found', `There is no file ${file}.`);
  if (!found.isFile()) throw bad(file, 'is not a file');
  if (found.size === 0) throw bad(file, 'is empty');
  const head = (await buffer(createReadStream(file, { end: 63 }))).toString('latin1');
  const [line, format] = new RegExp(`^${SIGNATURE}(\\d+)\n`).exec(head) ?? [];
  if (line && Number(format) > FORMAT) throw bad(file, 'was written by a newer Skillgauge. Upgrade to restore it');
  if (line && Number(format) === FORMAT) return { start: line.length, bytes: found.size };
  if (`${SIGNATURE}${FORMAT}`.startsWith(head)) throw bad(file, CUT);
  if (head.startsWith(SIGNATURE)) throw bad(file, 'is damaged. It may have been copied or saved as text');
  const advice = ARCHIVES.some((start) => head.startsWith(start))
    ? 'If it was packed, unpack it first'
    : 'Captures go in with "skillgauge import"';
  throw bad(file, `is not a Skillgauge backup. ${advice}`);
}

async function* readChunks(file: string, start: number): AsyncGenerator<Buffer> {
  // Reading from the last stream reports the failure of any.
  const unpacked = pipeline(createReadStream(file, { start }), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  let held = Buffer.alloc(0);
  try {
    for await (const bytes of unpacked) {
      held = Buffer.concat([held, bytes]);
      while (held.length >= LENGTH_BYTES) {
        if (held.readUInt32BE() > CHUNK_BYTES) throw bad(file, DAMAGED);
        const end = LENGTH_BYTES + held.readUInt32BE();
        if (held.length < end) break;
        yield held.subarray(LENGTH_BYTES, end);
        held = held.subarray(end);
      }
    }
  } catch (error) {
    const code = systemCode(error);
    throw code.startsWith('Z_') ? bad(file, code === 'Z_BUF_ERROR' ? CUT : DAMAGED) : error;
  }
  if (held.length > 0) throw bad(file, DAMAGED);
}

export async function readBackup<Result>(file: string, use: (backup: OpenBackup) => Promise<Result>): Promise<Result> {
  const { start, bytes } = await readSignature(file);
  const chunks = readChunks(file, start);
  async function* section(most: number = Number.POSITIVE_INFINITY): AsyncGenerator<Buffer> {
    for (let size = 0; ; ) {
      const { value, done } = await chunks.next();
      size += done ? 0 : value.length;
      if (done || size > most) throw bad(file, DAMAGED);
      if (value.length === 0) return;
      yield value;
    }
  }
  async function finish(): Promise<void> {
    if (!(await chunks.next()).done) throw bad(file, DAMAGED);
  }
  try {
    const manifest = manifestSchema.safeParse(tryParseJson((await buffer(section(CHUNK_BYTES))).toString())).data;
    if (!manifest) throw bad(file, DAMAGED);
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
