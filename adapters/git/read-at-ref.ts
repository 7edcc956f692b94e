import { realpath } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { type BenchmarkFile, readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { diskTree, type FileTree } from '@/adapters/files/file-tree';
import { readSkill } from '@/adapters/files/skill-folder';
import { SkillgaugeError } from '@/core/errors';
import type { SkillSnapshot } from '@/core/skills/skill';
import { commitTree } from './commit-tree';
import { gitLine, gitList, nullIfRefused, runGit } from './run-git';

/** A path may be gone from the work tree, and git can only start in a folder that is there. */
async function nearestFolder(path: string): Promise<string> {
  return (await diskTree.find(path))?.kind === 'folder' ? path : nearestFolder(dirname(path));
}

/** The commit that `ref` names in the repository around `folder`; null if there is no such commit or repository. */
export async function resolveRef(folder: string, ref: string): Promise<string | null> {
  if (!/^[^-\0][^\0]*$/.test(ref)) return null;
  // A CI checkout usually has `origin/main` and no `main`.
  for (const candidate of [ref, `origin/${ref}`]) {
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${candidate}^{commit}`];
    const commit = (await gitLine(await nearestFolder(folder), args).catch(nullIfRefused)) ?? '';
    if (/^[\da-f]+$/.test(commit)) return commit;
  }
  return null;
}

/** A benchmark and its skills as they were at `ref`, or null if the file was not there. The work tree is not touched. */
export async function readBenchmarkAtRef(path: string, ref: string): Promise<BenchmarkFile | null> {
  const tree = await treeAt(resolve(path), ref);
  return (await tree.find(resolve(path))) === null ? null : readBenchmarkFile(path, tree);
}

export async function readSkillAtRef(path: string, ref: string, name?: string): Promise<SkillSnapshot> {
  return (await readSkill(await treeAt(resolve(path), ref), path, name)).snapshot;
}

/** The real path of the work tree around a path, which need not exist. */
export async function repositoryRoot(path: string): Promise<string> {
  return realpath(await gitLine(await nearestFolder(path), ['rev-parse', '--show-toplevel']));
}

async function treeAt(path: string, ref: string): Promise<FileTree> {
  const root = await repositoryRoot(path);
  const commit = await resolveRef(root, ref);
  if (commit !== null) return commitTree(root, commit, ref);
  throw new SkillgaugeError('not_found', `This repository has no commit "${ref}". In a shallow clone, fetch it first.`);
}

export function isIgnoredByGit(path: string): Promise<boolean> {
  return runGit(dirname(path), ['check-ignore', '--quiet', '--', path]).then(
    () => true,
    () => false,
  );
}

/** The files below a folder that git tracks although an ignore rule matches them. None outside a repository. */
export async function forceAddedFiles(folder: string): Promise<string[]> {
  const listed = await gitList(folder, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']).catch(
    () => [],
  );
  return listed.map((path) => resolve(folder, path));
}
