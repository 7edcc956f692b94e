import {
  closeSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
  writevSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { systemCode } from '@/core/errors';
import { byteLengthOf } from './frames';
import { type Segment, segmentPath, writtenAt } from './segment-files';

/**
 * The segment that a gateway is appending to. Writes are synchronous, since a copy into the page cache costs less than
 * a trip to the thread pool. They are not synced: that cache outlives a killed process, and most segments are deleted
 * before they reach the disk.
 */
export class OpenSegment implements Segment {
  readonly path: string;
  calls = 0;
  bytes = 0;
  private readonly file: number;

  constructor(folder: string) {
    this.path = segmentPath(folder, 0);
    this.file = openSync(this.path, 'wx+', 0o600);
  }

  /** Writes all of the frame, or throws and leaves none of it. */
  append(frame: Buffer[]): void {
    const bytes = byteLengthOf(frame);
    if (writevSync(this.file, frame, this.bytes) < bytes) {
      ftruncateSync(this.file, this.bytes);
      throw Object.assign(new Error('the disk is full'), { code: 'ENOSPC' });
    }
    this.calls += 1;
    this.bytes += bytes;
  }

  /** Closes the file, and puts the number of its calls in its name. An empty one is deleted. */
  seal(): Segment | null {
    try {
      if (this.calls > 0) return { path: this.rename(), calls: this.calls, bytes: this.bytes };
      rmSync(this.path, { force: true });
      return null;
    } finally {
      closeSync(this.file);
    }
  }

  private rename(): string {
    const path = segmentPath(dirname(this.path), this.calls, writtenAt(this.path));
    try {
      renameSync(this.path, path);
    } catch (error) {
      // A full disk may have no room for a new name, and the old one will do.
      if (systemCode(error) !== 'ENOENT') return this.path;
      // The file is gone: another gateway thought this one dead, as after a laptop's sleep, and took it. That gateway
      // has not seen what was appended since, so the calls are written again from the open descriptor.
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, readFileSync(this.file), { mode: 0o600 });
    }
    return path;
  }
}
