import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { systemCode } from '@/core/errors';

export interface TreeEntry {
  kind: 'file' | 'folder';
  size: number;
  /** Its path with every link resolved. */
  real: string;
  /** Unset where files have no such mode. */
  executable?: boolean;
  /** It is read from a commit. */
  committed?: boolean;
}

/** Files under absolute paths, as they are on disk or as they were in a commit. */
export interface FileTree {
  /** Follows a path in a message, such as ` at main`. */
  suffix: string;
  /** Follows links. Null where there is neither a file nor a folder. */
  find(path: string): Promise<TreeEntry | null>;
  list(folder: TreeEntry): Promise<string[]>;
  read(file: TreeEntry): Promise<Uint8Array>;
}

export const HAS_FILE_MODES = process.platform !== 'win32';

const NOT_THERE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE']);

function entryOf(stats: Stats, real: string): TreeEntry | null {
  if (!stats.isFile() && !stats.isDirectory()) return null;
  // As in git, the owner's bit decides.
  const executable = HAS_FILE_MODES ? (stats.mode & 0o100) !== 0 : undefined;
  return { kind: stats.isFile() ? 'file' : 'folder', size: stats.size, real, executable };
}

export const diskTree: FileTree = {
  suffix: '',
  async find(path: string): Promise<TreeEntry | null> {
    try {
      return entryOf(await stat(path), await realpath(path));
    } catch (error) {
      if (NOT_THERE.has(systemCode(error))) return null;
      throw error;
    }
  },
  list: (folder: TreeEntry): Promise<string[]> => readdir(folder.real),
  read: (file: TreeEntry): Promise<Uint8Array> => readFile(file.real),
};

function remembered<Value>(read: (path: string) => Value): (path: string) => Promise<Value> {
  const known = new Map<string, Value>();
  return async (path) => {
    if (!known.has(path)) known.set(path, read(path));
    return known.get(path) as Value;
  };
}

/** The disk for a command that reads thousands of small files: each is read once, and without the thread pool's delay. */
export function rememberingTree(): FileTree {
  const find = remembered((path) => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? entryOf(stats, realpathSync.native(path)) : null;
    } catch (error) {
      if (NOT_THERE.has(systemCode(error))) return null;
      throw error;
    }
  });
  const [list, read] = [remembered((path) => readdirSync(path)), remembered((path) => readFileSync(path))];
  return { suffix: '', find, list: ({ real }) => list(real), read: ({ real }) => read(real) };
}
