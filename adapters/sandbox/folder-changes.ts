// Runs inside the sandbox.
import { createHash } from 'node:crypto';
import { type Dirent, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '@/core/limits';
import type { FileChange, FileChanges } from '@/core/records/file-changes';
import { textOf } from '@/core/skills/skill-file';

/** Tools fill these by the thousand, and nobody means them as a trial's work. */
const TOOL_FOLDERS = new Set(['.git', 'node_modules', '__pycache__', '.pytest_cache', '.venv']);

/** How much of the folder's first text is held, to show later changes against. */
const HELD_BYTES = 64 * 1024 * 1024;

export type FolderState = Map<string, { stats: Stats; fingerprint: string; text: string | undefined }>;

/** The trial may have deleted the folder, or taken its permissions away. */
function entriesOf(folder: string): Dirent[] {
  const entries = orNull(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Files and links, the shallowest first, so that a limit leaves out what lies deepest. */
export function* filesIn(root: string, leftOut: ReadonlySet<string> = TOOL_FOLDERS): Generator<[string, Stats]> {
  const folders = [''];
  for (const folder of folders) {
    for (const entry of entriesOf(join(root, folder))) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !leftOut.has(entry.name)) folders.push(path);
      const stats = (entry.isFile() || entry.isSymbolicLink()) && orNull(() => lstatSync(join(root, path)));
      if (stats) yield [path, stats];
    }
  }
}

function orNull<T>(read: () => T): T | null {
  try {
    return read();
  } catch {
    return null;
  }
}

function contentOf(file: string, stats: Stats, mostBytes: number): Buffer | null {
  return stats.isFile() && stats.size <= mostBytes ? orNull(() => readFileSync(file)) : null;
}

const isExecutable = (stats: Stats): boolean => stats.isFile() && (stats.mode & 0o100) !== 0;

function fingerprintOf(file: string, stats: Stats, content: Buffer | null): string {
  if (stats.isSymbolicLink()) return `link ${readlinkSync(file)}`;
  const identity = content ? createHash('sha1').update(content).digest('hex') : `${stats.size} ${stats.mtimeMs}`;
  return `${identity} ${isExecutable(stats)}`;
}

export function readFolderState(root: string): FolderState {
  const state: FolderState = new Map();
  let held = 0;
  for (const [path, stats] of filesIn(root)) {
    const content = contentOf(join(root, path), stats, LIMITS.inputFileBytes);
    const isHeld = content !== null && stats.size <= LIMITS.keptFileBytes && held < HELD_BYTES;
    const text = isHeld && textOf(content) !== null ? content.toString() : undefined;
    held += text?.length ?? 0;
    state.set(path, { stats, fingerprint: fingerprintOf(join(root, path), stats, content), text });
  }
  return state;
}

export function changesSince(state: FolderState, root: string): FileChanges {
  const changes: FileChanges = { files: [], omitted: 0 };
  const unseen = new Map(state);
  let room: number = LIMITS.keptFilesBytes;

  function add(change: FileChange, before: string | undefined, stats?: Stats): void {
    if (changes.files.length >= LIMITS.keptFiles) return void changes.omitted++;
    const file = join(root, change.path);
    if (stats?.isSymbolicLink()) change.link = readlinkSync(file);
    const content = stats && contentOf(file, stats, Math.min(LIMITS.keptFileBytes, room));
    if (content && textOf(content) !== null) change.after = content.toString();
    else if (content) change.base64 = content.toString('base64');
    room -= content?.length ?? 0;
    if (before !== undefined && before.length <= room && (!stats || change.after !== undefined)) {
      change.before = before;
      room -= before.length;
    }
    changes.files.push(change);
  }

  for (const [path, stats] of filesIn(root)) {
    const [file, earlier] = [join(root, path), state.get(path)];
    unseen.delete(path);
    const mayBeSame = earlier?.stats.size === stats.size;
    if (mayBeSame && earlier.fingerprint === fingerprintOf(file, stats, contentOf(file, stats, LIMITS.inputFileBytes)))
      continue;
    const change = earlier ? 'changed' : 'added';
    add({ path, change, size: stats.size, ...(isExecutable(stats) && { executable: true }) }, earlier?.text, stats);
  }
  for (const [path, { stats, text }] of unseen) add({ path, change: 'deleted', size: stats.size }, text);
  return changes;
}
