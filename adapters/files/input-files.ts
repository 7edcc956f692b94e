import { createReadStream, read, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, SkillgaugeError, systemCode } from '@/core/errors';
import { isOpencodeDatabase, isSkippedName } from '@/core/importers/folder-files';
import type { Bytes } from './byte-stream';

export const STANDARD_INPUT = '-';
const CHUNK_BYTES = 1024 * 1024;

export interface InputFile {
  /** As the user gave it, or below a folder that they gave. */
  path: string;
  in_folder: boolean;
  size: number;
  /** Changes whenever the content may have. Null for a pipe, and for what cannot be read. */
  stamp: string | null;
  changed_at: number;
  /** Its device and inode, which a rename does not change. */
  inode?: string;
  /** Set if it is held open. It is then read through this, whatever has become of its path. */
  descriptor?: number;
}

export function inputFile(path: string, in_folder: boolean, stats?: Stats): InputFile {
  if (!stats?.isFile()) return { path, in_folder, size: 0, stamp: null, changed_at: 0 };
  // While a database is open, what is new is in its write-ahead log.
  const log = isOpencodeDatabase(path) ? statSync(`${path}-wal`, { throwIfNoEntry: false }) : undefined;
  // Tools can set the modification time back, but not the change time.
  const stamp = (log ? [stats, log] : [stats])
    .flatMap(({ ino, size, mtimeMs, ctimeMs }) => [ino, size, mtimeMs, ctimeMs])
    .join(':');
  const changed_at = Math.max(stats.ctimeMs, log?.ctimeMs ?? 0);
  return { path, in_folder, size: stats.size, stamp, changed_at, inode: `${stats.dev}:${stats.ino}` };
}

function* walk(path: string, visited: Set<string>): Generator<InputFile> {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) yield inputFile(path, true, stats);
    if (!stats?.isDirectory()) return;
    const real = realpathSync.native(path);
    if (visited.has(real)) return;
    visited.add(real);
    for (const name of readdirSync(path).sort()) {
      if (!isSkippedName(name)) yield* walk(join(path, name), visited);
    }
  } catch {
    // Reading it fails again, and that is reported with the cause.
    yield inputFile(path, true);
  }
}

/** The files at and below these paths. A path that is missing is an error, unless it `mayVanish`. */
export function listInputFiles(paths: string[], mayVanish: boolean = false): InputFile[] {
  const visited = new Set<string>();
  return paths.flatMap((path) => {
    if (path === STANDARD_INPUT) return inputFile(path, false);
    try {
      const stats = statSync(path);
      return stats.isDirectory() ? [...walk(path, visited)] : inputFile(path, false, stats);
    } catch (error) {
      if (mayVanish) return [];
      const missing = systemCode(error) === 'ENOENT';
      throw new SkillgaugeError('not_found', missing ? `No such file or folder: ${path}` : messageOf(error));
    }
  });
}

/** A file changed a moment ago could change again within one tick of the file system's clock, under the same stamp. */
export function hasSettled(file: InputFile, now: number): boolean {
  const tick = file.changed_at % 1000 === 0 ? 2000 : 20;
  return file.stamp !== null && now - file.changed_at > tick;
}

/** A stream would close the descriptor when its reader stops early. */
async function* readDescriptor(descriptor: number, start: number, end: number): Bytes {
  for (let position = start; position < end; ) {
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - position));
    const { bytesRead } = await promisify(read)(descriptor, chunk, 0, chunk.length, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield chunk.subarray(0, bytesRead);
  }
}

/** From `start` to the size at which the file was listed, so that what is read is what its stamp describes. */
export async function* readInputFile(file: InputFile, start: number = 0): Bytes {
  if (file.path === STANDARD_INPUT) yield* process.stdin;
  else if (file.stamp === null) yield* createReadStream(file.path);
  else if (file.descriptor !== undefined) yield* readDescriptor(file.descriptor, start, file.size);
  else if (file.size > start) {
    yield* createReadStream(file.path, { start, end: file.size - 1, highWaterMark: CHUNK_BYTES });
  }
}
