import { basename, dirname, join, resolve } from 'node:path';
import { isBelow } from '@/adapters/files/containment';
import { diskTree, type FileTree, HAS_FILE_MODES, type TreeEntry } from '@/adapters/files/file-tree';
import { gitList, runGit } from './run-git';

export const LINK_MODE = '120000';
const EXECUTABLE_MODE = '100755';
const MAX_LINKS = 20;

interface GitObject {
  mode: string;
  type: string;
  id: string;
  size: number;
}

interface Found extends TreeEntry {
  /** Absent for what lies outside the repository. */
  id?: string;
}

/**
 * The files of a commit, under the paths that they have in the work tree at `root` (a real path). What lies outside
 * the repository has no history, and is read from the disk.
 */
export function commitTree(root: string, commit: string, ref: string): FileTree {
  const listings = new Map<string, Promise<Map<string, GitObject>>>();

  function childrenOf(id: string): Promise<Map<string, GitObject>> {
    const listing = listings.get(id) ?? listObjects(root, id);
    listings.set(id, listing);
    return listing;
  }

  async function find(path: string, links: number = 0): Promise<Found | null> {
    if (path === dirname(path)) return onDisk(path);
    const parent = await find(dirname(path), links);
    if (parent?.kind !== 'folder') return null;
    const real = join(parent.real, basename(path));
    if (parent.id === undefined || real === join(root, '.git')) return onDisk(real, links);

    const object = (await childrenOf(parent.id)).get(basename(path));
    if (object === undefined || object.type === 'commit') return null;
    const executable = HAS_FILE_MODES ? object.mode === EXECUTABLE_MODE : undefined;
    const kind = object.type === 'tree' ? 'folder' : 'file';
    if (object.mode !== LINK_MODE) return { kind, size: object.size, real, id: object.id, executable, committed: true };
    const target = (await runGit(root, ['cat-file', 'blob', object.id])).toString();
    return links < MAX_LINKS ? find(resolve(parent.real, target), links + 1) : null;
  }

  async function onDisk(path: string, links: number = 0): Promise<Found | null> {
    const entry = await diskTree.find(path);
    if (entry?.real === root) return { ...entry, id: commit };
    // A link from outside into the work tree leads into the commit.
    const entersTree = entry !== null && entry.real !== path && isBelow(entry.real, root);
    return entersTree ? find(entry.real, links + 1) : entry;
  }

  return {
    suffix: ` at ${ref}`,
    find: (path: string): Promise<TreeEntry | null> => find(path),
    list: async (folder: Found): Promise<string[]> =>
      folder.id === undefined ? diskTree.list(folder) : [...(await childrenOf(folder.id)).keys()],
    read: (file: Found): Promise<Uint8Array> =>
      file.id === undefined ? diskTree.read(file) : runGit(root, ['cat-file', 'blob', file.id]),
  };
}

export async function listObjects(root: string, id: string, flags: string[] = []): Promise<Map<string, GitObject>> {
  const lines = await gitList(root, ['ls-tree', '-z', '--long', ...flags, id]);
  return new Map(
    lines.map((line) => {
      const tab = line.indexOf('\t');
      const [mode = '', type = '', objectId = '', size] = line.slice(0, tab).split(/ +/);
      return [line.slice(tab + 1), { mode, type, id: objectId, size: Number(size) || 0 }];
    }),
  );
}
