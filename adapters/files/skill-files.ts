import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { dataFolder } from '@/adapters/env';
import { EVALS_FILE, isBenchmarkFile, isResultFile, mayBeBenchmark } from '@/core/benchmarks/is-benchmark-file';
import { SkillgaugeError } from '@/core/errors';
import { formatBytes, formatCount } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import { refersTo, type TestPath, testPathsOf } from '@/core/runs/test-files';
import { SETTINGS_FILE } from '@/core/settings/settings';
import type { SkillFile } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { isBelow } from './containment';
import type { FileTree, TreeEntry } from './file-tree';
import { type IgnoreRules, isIgnored, rulesAbove, rulesIn } from './git-ignore';

interface Listed extends TreeEntry {
  name: string;
  /** Differs from `real` for a link. */
  path: string;
}

/** Those of a benchmark's inputs and verifiers that lie inside the skill, relative to it. */
async function testPathsIn(
  tree: FileTree,
  root: TreeEntry,
  benchmark: string,
  content: Uint8Array,
): Promise<TestPath[]> {
  const found = testPathsOf(new TextDecoder().decode(content)).map(async ({ path, verifier }) => {
    const real = (await tree.find(resolve(dirname(benchmark), path)))?.real;
    return real !== undefined && isBelow(real, root.real) ? { path: pathIn(root, real), verifier } : [];
  });
  return (await Promise.all(found)).flat();
}

function pathIn(root: TreeEntry, path: string): string {
  return relative(root.real, path).replaceAll(sep, '/').normalize();
}

/**
 * A skill's files other than its SKILL.md, whose text is `skillText`. Left out are dotfiles, git-ignored files, links that
 * lead elsewhere, and benchmarks with their inputs, verifiers and results.
 */
export async function readOtherSkillFiles(tree: FileTree, root: TreeEntry, skillText: string): Promise<SkillFile[]> {
  // A skill may share its folder with the workspace, whose settings and data are no part of it.
  const leftOut = new Set([join(root.real, SETTINGS_FILE), existsSync(dataFolder()) && realpathSync(dataFolder())]);
  if (await tree.find(join(root.real, 'evals', EVALS_FILE))) leftOut.add(join(root.real, 'evals'));
  const listed: Listed[] = [];
  const testPaths = new Map<string, TestPath>();
  let count = 0;

  function isForTests(path: string): boolean {
    const file = pathIn(root, path);
    const parts = file.split('/');
    const named = parts.flatMap((_, end) => testPaths.get(parts.slice(0, end + 1).join('/')) ?? []);
    return named.some((one) => !refersTo(skillText, file, one));
  }

  async function isBenchmark(file: Listed): Promise<boolean> {
    if (!mayBeBenchmark(file.name) || file.size > LIMITS.skillFolderBytes || file.path !== file.real) return false;
    const content = await tree.read(file);
    if (!isBenchmarkFile(file.name, content)) return false;
    for (const named of await testPathsIn(tree, root, file.real, content)) {
      if (!testPaths.get(named.path)?.verifier) testPaths.set(named.path, named);
    }
    return true;
  }

  async function walk(folder: TreeEntry, inherited: IgnoreRules[]): Promise<void> {
    const rules = [...inherited, ...(await rulesIn(tree, folder.real))];
    const folders: TreeEntry[] = [];
    for (const name of await tree.list(folder)) {
      const path = join(folder.real, name);
      const entry = name.startsWith('.') || leftOut.has(path) ? null : await tree.find(path);
      if (entry === null || isIgnored(rules, path, entry.kind)) continue;
      if (!isForTests(path) && ++count > LIMITS.skillFolderFiles)
        throw overLimit(`${formatCount(LIMITS.skillFolderFiles)} files`);
      const file = { ...entry, name, path };
      if (entry.kind === 'folder' && entry.real === path) folders.push(entry);
      if (entry.kind === 'file' && !(await isBenchmark(file))) listed.push(file);
    }
    // Folders come last, so that what a benchmark beside them names does not count towards the limit.
    for (const inner of folders) await walk(inner, rules);
  }

  await walk(root, await rulesAbove(tree, root.real));
  const files = listed.filter(({ path }) => !isForTests(path));
  const contents = await readContents(tree, files);
  // A link counts only if its target does, so none can bring in a file from outside, or a hidden one.
  return files.flatMap(({ path, real, executable }) => {
    const content = contents.get(real);
    const inside = pathIn(root, path);
    return content === undefined || inside === SKILL_FILE ? [] : { path: inside, content, executable };
  });
}

/** By real path, less results. */
async function readContents(tree: FileTree, files: Listed[]): Promise<Map<string, Uint8Array>> {
  const contents = new Map<string, Uint8Array>();
  const tooLarge = (): SkillgaugeError => overLimit(formatBytes(LIMITS.skillFolderBytes));
  let bytes = 0;
  // Links come last, and count as the copies that they become.
  for (const file of files.toSorted((a, b) => +(a.path !== a.real) - +(b.path !== b.real))) {
    if (file.path === file.real) {
      if (file.size > LIMITS.skillFolderBytes) throw tooLarge();
      const content = await tree.read(file);
      if (!isResultFile(file.name, content)) contents.set(file.real, content);
    }
    bytes += contents.get(file.real)?.length ?? 0;
    if (bytes > LIMITS.skillFolderBytes) throw tooLarge();
  }
  return contents;
}

function overLimit(limit: string): SkillgaugeError {
  return new SkillgaugeError(
    'too_large',
    `Everything beside a ${SKILL_FILE} is part of the skill, and this folder is over the limit of ${limit}. ` +
      'Move the skill into a folder of its own, or list the other files in .gitignore.',
  );
}
