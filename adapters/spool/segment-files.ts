import { randomBytes } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { systemCode } from '@/core/errors';
import { decodeFrames, type Frame } from './frames';

/** One file of frames. It is appended to, sealed, and deleted when its calls are stored. */
export interface Segment {
  path: string;
  calls: number;
  bytes: number;
}

// TIME-RANDOM-CALLS.calls. Names sort by age, and stay unique when another gateway moves the files into its folder.
const NAME = /^\d+-[0-9a-f]+-(\d+)\.calls$/;

/** How many calls a file of this name holds; 0 if it was never sealed, and null if it is no segment. */
export function callsInSegment(name: string): number | null {
  const calls = NAME.exec(name)?.[1];
  return calls === undefined ? null : Number(calls);
}

/** When a segment was written, in milliseconds since 1970. */
export function writtenAt(path: string): number {
  return Number.parseInt(basename(path), 10);
}

export function makePrivateFolder(folder: string): Promise<unknown> {
  return mkdir(folder, { recursive: true, mode: 0o700 });
}

export function segmentPath(folder: string, calls: number, time: number = Date.now()): string {
  return join(folder, `${time}-${randomBytes(6).toString('hex')}-${calls}.calls`);
}

const PROBE_BYTES = 1024 * 1024;

/**
 * Whether a megabyte can be written. It writes one, since the disk's free space ignores quotas and file size limits.
 */
export async function hasRoom(folder: string): Promise<boolean> {
  const path = join(folder, `${randomBytes(6).toString('hex')}.probe`);
  return writeFile(path, Buffer.alloc(PROBE_BYTES))
    .then(
      () => true,
      () => false,
    )
    .finally(() => rm(path, { force: true }));
}

/** A segment that is gone was taken over by another gateway, and reads as empty. */
export async function readSegment(path: string): Promise<{ frames: Frame[]; damagedBytes: number }> {
  return decodeFrames((await unlessMissing(readFile(path))) ?? Buffer.alloc(0));
}

/** The suffix of the temporary file to which a segment is rewritten. */
export const DRAFT = '.draft';

/** Rewrites a segment atomically, so that a kill leaves either the old calls or the new ones. */
export async function replaceSegment(path: string, pieces: Buffer[]): Promise<void> {
  try {
    await writeFile(path + DRAFT, Buffer.concat(pieces), { mode: 0o600 });
    await rename(path + DRAFT, path);
  } finally {
    await rm(path + DRAFT, { force: true });
  }
}

/** How many calls a file holds, or null if it is not a segment. Only an unsealed segment has to be read for this. */
export async function countCalls(path: string): Promise<number | null> {
  const calls = callsInSegment(basename(path));
  return calls === 0 ? (await readSegment(path)).frames.length : calls;
}

export async function unlessMissing<T>(operation: Promise<T>): Promise<T | null> {
  try {
    return await operation;
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return null;
    throw error;
  }
}
