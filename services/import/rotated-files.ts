import { closeSync, fstatSync, openSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { hasSettled, type InputFile, inputFile } from '@/adapters/files/input-files';
import { hasImportableName, isOpencodeDatabase } from '@/core/importers/folder-files';

const OPEN_AT_MOST = 128;
/** How long a file stays open after its last change. A rotated file may still grow until its writer reopens the log. */
const HELD_MS = 60_000;
/** The coarsest resolution of file times on any file system. */
const TICK_MS = 2000;
/** What rotation adds to a name: a number or a date, or `.old`. */
const ROTATION_MARK = /^[._-](?:\d[\d._:TZ-]*|old)$/;
const PACKED_NAME = /\.(?:gz|zst)$/;

interface Held {
  file: InputFile & { descriptor: number };
  /** Its size when it was last stored. */
  stored: number;
  /** When it was renamed or deleted, or last grew after that. */
  rotatedAt?: number;
}

/** Beside `calls.jsonl`, the likes of `calls.jsonl.1`, `calls.jsonl.1.gz` and `calls-2027-01-02.jsonl`, if written `since`. */
function copiesOf(path: string, since: number): InputFile[] {
  const { base, name: stem, ext } = parse(path);
  try {
    return readdirSync(dirname(path)).flatMap((name) => {
      const plain = name.replace(PACKED_NAME, '');
      const isAppended = plain.startsWith(base) && ROTATION_MARK.test(plain.slice(base.length));
      const isInserted =
        plain.startsWith(stem) && plain.endsWith(ext) && ROTATION_MARK.test(parse(plain).name.slice(stem.length));
      const copy = join(dirname(path), name);
      const stats = isAppended || isInserted ? statSync(copy, { throwIfNoEntry: false }) : undefined;
      // A `calls-2.jsonl` that has been there for longer is a log of its own.
      const isNew = stats && stats.mtimeMs >= since && (isAppended || stats.birthtimeMs >= since);
      return isNew ? inputFile(copy, true, stats) : [];
    });
  } catch {
    // The folder has gone.
    return [];
  }
}

/** Keeps watched logs open, so that their last lines can be read after they are renamed, deleted or copied and emptied. */
export class RotatedFiles {
  private readonly held = new Map<string, Held>();
  private listedAt = Date.now();
  /** The stamps of the files that the user named directly. Rotated copies in a watched folder are listed anyway. */
  private named = new Map<string, InputFile['stamp']>();

  /**
   * Returns the listed files, with a descriptor for those that are kept open, and the rotated files with unread data.
   */
  track(listed: InputFile[], now: number): { files: InputFile[]; rotated: InputFile[] } {
    const inodes = new Set(listed.map(({ inode }) => inode));
    for (const [inode, held] of this.held) {
      if (inodes.has(inode)) held.rotatedAt = undefined;
      else held.rotatedAt ??= now;
    }
    const files = listed.map((file) => {
      const isActive = !file.in_folder || (hasImportableName(file.path) && now - file.changed_at < HELD_MS);
      const held = this.held.get(file.inode ?? '');
      const isUnread = held !== undefined && held.stored !== file.size;
      if (isUnread || (isActive && !isOpencodeDatabase(file.path))) return this.hold(file);
      if (file.inode !== undefined) this.release(file.inode);
      return file;
    });
    const named = new Map(listed.filter((file) => !file.in_folder).map((file) => [file.path, file.stamp]));
    for (const [path, stamp] of this.named) {
      if (named.has(path) && named.get(path) === stamp) continue;
      for (const copy of copiesOf(path, this.listedAt - TICK_MS)) if (!inodes.has(copy.inode)) this.hold(copy, now);
    }
    [this.named, this.listedAt] = [named, now];
    return { files, rotated: this.unread(now) };
  }

  /** Notes that these files have been stored, up to their sizes. */
  noteStored(files: InputFile[]): void {
    for (const { inode, size } of files) {
      const held = inode === undefined ? undefined : this.held.get(inode);
      if (held) held.stored = size;
    }
  }

  close(): void {
    for (const inode of this.held.keys()) this.release(inode);
  }

  private unread(now: number): InputFile[] {
    const files: InputFile[] = [];
    for (const [inode, held] of this.held) {
      if (held.rotatedAt === undefined) continue;
      const { path, in_folder, descriptor } = held.file;
      const file = { ...inputFile(path, in_folder, fstatSync(descriptor)), descriptor };
      if (file.size !== held.stored) {
        held.rotatedAt = now;
        // An archive that is still being written would read as cut.
        if (!PACKED_NAME.test(path) || hasSettled(file, now)) files.push(file);
      } else if (now - held.rotatedAt > HELD_MS) this.release(inode);
    }
    return files;
  }

  private hold(file: InputFile, rotatedAt?: number): InputFile {
    const { inode } = file;
    if (inode === undefined) return file;
    const held = this.held.get(inode);
    if (held) return { ...file, descriptor: held.file.descriptor };
    if (rotatedAt === undefined && this.held.size >= OPEN_AT_MOST) return file;
    let descriptor: number;
    try {
      descriptor = openSync(file.path, 'r');
    } catch {
      // The import will fail to open it too, and report the cause.
      return file;
    }
    if (inputFile(file.path, false, fstatSync(descriptor)).inode !== inode) {
      closeSync(descriptor);
      return file;
    }
    this.held.set(inode, { file: { ...file, descriptor }, stored: 0, rotatedAt });
    return { ...file, descriptor };
  }

  private release(inode: string): void {
    const held = this.held.get(inode);
    if (held) closeSync(held.file.descriptor);
    this.held.delete(inode);
  }
}
