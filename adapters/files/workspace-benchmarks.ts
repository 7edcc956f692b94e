import { readFile, realpath, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { isBenchmarkFile } from '@/core/benchmarks/is-benchmark-file';
import { SkillgaugeError } from '@/core/errors';
import { LIMITS } from '@/core/limits';
import { isWithin } from './containment';
import { diskTree } from './file-tree';
import { shownPath } from './shown-path';

/** The key of a benchmark's history: its path in the workspace with links resolved, or its whole path outside it. */
export async function benchmarkPath(file: string): Promise<string> {
  return shownPath(await realpath(file), await realpath(workspaceRoot()));
}

async function holdsBenchmark(file: string): Promise<boolean> {
  return (await stat(file)).size > LIMITS.benchmarkBytes || isBenchmarkFile(basename(file), await readFile(file));
}

export function noSuchFile(path: string): SkillgaugeError {
  return new SkillgaugeError('not_found', `There is no file "${path}" in the workspace.`);
}

/**
 * The file for a path that came over the network. Whatever lies outside the workspace is refused in the same words,
 * whether or not it exists, and so is a file that is no benchmark, since a parse error would quote it.
 */
export async function benchmarkInWorkspace(path: string): Promise<string> {
  const root = await realpath(workspaceRoot());
  const file = resolve(workspaceRoot(), path);
  const entry = await diskTree.find(file);
  const outside = (where: string): boolean => [root, workspaceRoot()].every((top) => !isWithin(where, top));
  if (outside(file) || (entry && outside(entry.real))) {
    throw new SkillgaugeError('invalid', `The benchmark must be a file inside the workspace, and "${path}" is not.`);
  }
  if (entry?.kind !== 'file') throw noSuchFile(path);
  if (await holdsBenchmark(entry.real)) return file;
  throw new SkillgaugeError('invalid', `"${path}" is not a benchmark, which has the keys "model" and "prompts".`);
}

export interface FoundFile {
  /** Relative to the workspace. */
  path: string;
  /** Changes whenever the file does. */
  stamp: string;
}

const verdicts = new Map<string, { stamp: string; benchmark: boolean }>();

/** The benchmark files of the workspace, or of one folder in it. Dot folders below that, `node_modules` and links are passed over. */
export async function findBenchmarkFiles(cwd: string = workspaceRoot()): Promise<FoundFile[]> {
  if (!isWithin(cwd, workspaceRoot())) return [];
  const { glob } = await import('tinyglobby');
  const paths = await glob(['**/*.{yaml,yml}', '**/evals/*.json', '**/*{trigger,eval_,eval-}*.json'], {
    cwd,
    deep: 6,
    ignore: ['**/node_modules/**'],
    followSymbolicLinks: false,
  });
  const found: FoundFile[] = [];
  for (const path of paths.sort()) {
    const file = resolve(cwd, path);
    const stats = await stat(file).catch(() => null);
    if (!stats || stats.size > LIMITS.benchmarkBytes) continue;
    const stamp = `${stats.size} ${stats.ctimeMs}`;
    if (verdicts.get(file)?.stamp !== stamp)
      verdicts.set(file, { stamp, benchmark: await holdsBenchmark(file).catch(() => false) });
    if (verdicts.get(file)?.benchmark) found.push({ path: shownPath(file, workspaceRoot()), stamp });
  }
  return found;
}
