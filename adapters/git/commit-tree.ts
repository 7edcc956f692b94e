import { basename, dirname, join, posix, resolve } from 'node:path';
import { isBelow } from '@/adapters/files/containment';
import { diskTree, type FileTree, HAS_FILE_MODES, type TreeEntry } from '@/adapters/files/file-tree';
import { gitList, runGit } from './run-git';

export const LINK_MODE = '120000';
const EXECUTABLE_MODE = '100755';
const MAX_LINKS = 20;
/** Each folder's listing takes a git process. After this many, one process lists them all. */
const MANY_FOLDERS = 20;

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
  let whole: Promise<Map<string, Map<string, GitObject>> | null> | undefined;

  async function readListing(id: string): Promise<Map<string, GitObject>> {
    if (listings.size >= MANY_FOLDERS) whole ??= listFolders(root, commit).catch(() => null);
    return (await whole)?.get(id) ?? listObjects(root, id);
  }

  function childrenOf(id: string): Promise<Map<string, GitObject>> {
    const listing = listings.get(id) ?? readListing(id);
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

/** The children of each folder below a commit's root, by the folder's id. */
async function listFolders(root: string, commit: string): Promise<Map<string, Map<string, GitObject>>> {
  const objects = await listObjects(root, commit, ['-r', '-t']);
  const folders = new Map<string, Map<string, GitObject>>();
  for (const [path, object] of objects) {
    if (object.type === 'tree' && !folders.has(object.id)) folders.set(object.id, new Map());
    folders.get(objects.get(posix.dirname(path))?.id ?? '')?.set(posix.basename(path), object);
  }
  return folders;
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
