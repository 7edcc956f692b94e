import { dirname, join, posix, resolve } from 'node:path';
import { dataFolder } from '@/adapters/env';
import { forceAddedFiles, isIgnoredByGit } from '@/adapters/git/read-at-ref';
import { DOTENV_FILE, providerKeyIn } from '@/adapters/models/provider-keys';
import type { PinnedFiles } from '@/core/benchmarks/input-files';
import { isBenchmarkFile, isResultFile } from '@/core/benchmarks/is-benchmark-file';
import { copiesOf } from '@/core/benchmarks/trial-folder';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import { formatBytes, formatCount } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import { SETTINGS_FILE } from '@/core/settings/settings';
import { hashContent } from '@/core/skills/snapshot';
import { rejectAt } from '@/core/yaml/reject-at';
import type { BenchmarkFile } from './benchmark-file';
import { isBelow, isWithin } from './containment';
import { diskTree, type FileTree, type TreeEntry } from './file-tree';
import { type IgnoreRules, isIgnored, rulesAbove, rulesIn } from './git-ignore';
import { shownPath } from './shown-path';

export interface BenchmarkInputs {
  pinned: PinnedFiles;
  /** By hash. */
  contents: Map<string, Uint8Array>;
}

interface Listed {
  path: string;
  entry: TreeEntry;
}

/**
 * A folder's files and empty folders, less what git ignores, `.git`, and the real paths in `leftOut`. Links are followed
 * within it.
 */
async function listFolder(tree: FileTree, root: TreeEntry, leftOut: ReadonlySet<string>): Promise<Listed[]> {
  const files: Listed[] = [];
  const tracked = new Set<string>();
  for (const file of root.committed ? [] : await forceAddedFiles(root.real))
    for (let path = file; isBelow(path, root.real); path = dirname(path)) tracked.add(path);

  async function walk(folder: TreeEntry, inside: string, inherited: IgnoreRules[]): Promise<void> {
    const rules = [...inherited, ...(await rulesIn(tree, folder.real))];
    const names = (await tree.list(folder)).sort();
    if (names.length === 0) files.push({ path: `${inside || '.'}/`, entry: folder });
    for (const name of names) {
      const [place, path] = [join(folder.real, name), posix.join(inside, name)];
      const entry = name === '.git' ? null : await tree.find(place);
      if (entry === null || leftOut.has(entry.real)) continue;
      if (!entry.committed && !tracked.has(place) && isIgnored(rules, place, entry.kind)) continue;
      const isCycle =
        entry.kind === 'folder' && (isWithin(folder.real, entry.real) || path.split('/').length > LIMITS.nesting);
      if (isCycle || !isWithin(entry.real, root.real)) {
        const fault = isCycle ? 'back to a folder above it' : 'out of the folder';
        throw new SkillgaugeError(
          'invalid',
          `${shownPath(place)} is a link that leads ${fault}. Replace it with a copy.`,
        );
      }
      if (entry.kind === 'folder') await walk(entry, path, rules);
      else if (files.push({ path, entry }) > LIMITS.inputFiles)
        throw overLimit(`${formatCount(LIMITS.inputFiles)} files`);
    }
  }
  await walk(root, '', await rulesAbove(tree, root.real));
  return files;
}

function overLimit(limit: string): SkillgaugeError {
  return new SkillgaugeError('too_large', `A benchmark's files are over the limit of ${limit}.`);
}

/** A commit holds no ignored files and no empty folders, so those are taken from the work tree. */
async function findSource(tree: FileTree, path: string): Promise<[FileTree, TreeEntry]> {
  const entry = await tree.find(path);
  if (entry) return [tree, entry];
  const onDisk = await diskTree.find(path);
  const isEmpty = onDisk?.kind === 'folder' && (await diskTree.list(onDisk)).length === 0;
  if (onDisk && (isEmpty || (await isIgnoredByGit(path)))) return [diskTree, onDisk];
  throw new SkillgaugeError(
    'not_found',
    `There is no ${shownPath(path)}${tree.suffix}. Paths are relative to the benchmark file.`,
  );
}

async function listSource(tree: FileTree, root: TreeEntry, leftOut: ReadonlySet<string>): Promise<Listed[]> {
  if (root.kind === 'file') return [{ path: '', entry: root }];
  const listed = await listFolder(tree, root, leftOut);
  const onDisk = root.committed ? await diskTree.find(root.real) : null;
  if (onDisk?.kind !== 'folder') return listed;
  // A commit gets the work tree's empty folders.
  const taken = new Set(listed.map(({ path }) => `${path}/`));
  const present = await listFolder(diskTree, onDisk, leftOut);
  return [...listed, ...present.filter(({ path, entry }) => entry.kind === 'folder' && !taken.has(path))];
}

function isKeptFromAgent(name: string, content: Uint8Array): boolean {
  if (content.length === 0) return false;
  if (DOTENV_FILE.test(name)) return providerKeyIn(new TextDecoder().decode(content)) !== undefined;
  return isBenchmarkFile(name, content) || isResultFile(name, content);
}

/**
 * Reads what a benchmark copies into its trials. A folder for the agent comes without what would give the test away:
 * benchmarks, verifiers, results, the skills under test and Skillgauge's own files.
 */
export async function readBenchmarkInputs({
  benchmark,
  text,
  path,
  tree,
  skills,
}: BenchmarkFile): Promise<BenchmarkInputs> {
  const inputs: BenchmarkInputs = { pinned: Object.create(null), contents: new Map() };
  const copies = copiesOf(benchmark);
  if (copies.length === 0) return inputs;
  const located = (from: string): string => resolve(dirname(path), from);
  const realPaths = async (paths: string[]): Promise<string[]> =>
    (await Promise.all([...new Set(paths)].map((each) => tree.find(each)))).flatMap((entry) => entry?.real ?? []);
  const own = await realPaths([path, dataFolder(), located(SETTINGS_FILE)]);
  const verifiers = await realPaths(copies.flatMap(({ from, is_verifier }) => (is_verifier ? located(from) : [])));
  const withheld = new Set([
    ...own,
    ...verifiers,
    ...(await realPaths(skills.flatMap((skill) => [skill.path, dirname(skill.path)]))),
  ]);
  let bytes = 0;

  async function pin(from: string, isForAgent: boolean): Promise<PinnedFiles[string]> {
    const [source, root] = await findSource(tree, located(from));
    const listed = await listSource(source, root, isForAgent ? withheld : new Set(own));
    const files: PinnedFiles[string] = [];
    for (const { path: inside, entry } of listed) {
      if (entry.kind === 'folder') {
        files.push({ path: inside, hash: '' });
        continue;
      }
      if (entry.size > LIMITS.inputFileBytes)
        throw overLimit(`${formatBytes(LIMITS.inputFileBytes)} a file: ${shownPath(entry.real)}`);
      const content = await source.read(entry);
      if (isForAgent && inside !== '' && isKeptFromAgent(posix.basename(inside), content)) continue;
      const hash = hashContent(content);
      if (!inputs.contents.has(hash)) bytes += content.length;
      if (bytes > LIMITS.inputFilesBytes) throw overLimit(formatBytes(LIMITS.inputFilesBytes));
      inputs.contents.set(hash, content);
      files.push({ path: inside, hash, ...(entry.executable && { executable: true }) });
    }
    return files;
  }

  // The agent's files come first, so that a path which serves both is pinned without what the agent must not see.
  for (const { from, is_verifier, at } of copies.toSorted((a, b) => Number(a.is_verifier) - Number(b.is_verifier))) {
    inputs.pinned[from] ??= await pin(from, !is_verifier).catch((error: unknown) => {
      if (!isSkillgaugeError(error)) throw error;
      return rejectAt(text, shownPath(path) + tree.suffix, [{ path: at, message: error.message }]);
    });
  }
  return inputs;
}
