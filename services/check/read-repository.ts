import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { type BenchmarkFile, readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { destination, isBelow, isWithin } from '@/adapters/files/containment';
import { diskTree, type FileTree, rememberingTree } from '@/adapters/files/file-tree';
import { type FoundFiles, findChecked, type WorkTree } from '@/adapters/files/find-checked';
import { shownPath } from '@/adapters/files/shown-path';
import { readSkill } from '@/adapters/files/skill-folder';
import { ignoredPaths } from '@/adapters/git/changes';
import { repositoryRoot } from '@/adapters/git/read-at-ref';
import { mayBeBenchmark } from '@/core/benchmarks/is-benchmark-file';
import { copiesOf } from '@/core/benchmarks/trial-folder';
import { messageOf, SkillgaugeError } from '@/core/errors';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE, skillRoot } from '@/core/skills/skill-file';

export interface FoundSkill {
  /** The real path of its SKILL.md. */
  path: string;
  /** Null if it cannot be read, and `problem` says why. */
  snapshot: SkillSnapshot | null;
  problem: string | null;
  /** It lies under the paths that were asked for. The others count only as siblings. */
  selected: boolean;
}

export interface FoundBenchmark {
  path: string;
  /** Null if it cannot be read, and `problem` says why. */
  source: BenchmarkFile | null;
  problem: string | null;
  /** The real paths of the skills that it tests. For one that cannot be read, that of the skill which holds it. */
  skills: string[];
  /** It lies under the paths that were asked for, or tests a skill that does. */
  selected: boolean;
}

export interface Repository {
  /** The real paths that were asked for. */
  paths: string[];
  /** Null outside git. */
  workTree: WorkTree | null;
  tree: FileTree;
  skills: FoundSkill[];
  benchmarks: FoundBenchmark[];
}

export async function findSkill(tree: FileTree, path: string, selected: boolean): Promise<FoundSkill> {
  return readSkill(tree, path).then(
    ({ snapshot }) => ({ path, snapshot, problem: null, selected }),
    (error: Error) => ({ path, snapshot: null, problem: messageOf(error.cause ?? error), selected }),
  );
}

export async function findBenchmark(tree: FileTree, path: string, all: Iterable<string>): Promise<FoundBenchmark> {
  try {
    const source = await readBenchmarkFile(path, tree);
    const skills = await Promise.all(source.skills.map(async ({ path }) => (await tree.find(path))?.real ?? path));
    return { path, source, problem: null, skills, selected: true };
  } catch (error) {
    const around = [...all].findLast((skill) => isBelow(path, skillRoot(skill)));
    return { path, source: null, problem: messageOf(error), skills: around ? [around] : [], selected: true };
  }
}

/** The files and folders that a benchmark copies into its trials, as it names them. */
export function inputPathsOf({ path, benchmark }: BenchmarkFile): string[] {
  return [...new Set(copiesOf(benchmark).map(({ from }) => resolve(dirname(path), from)))];
}

async function openWorkTree(path: string): Promise<WorkTree | null> {
  const root = await repositoryRoot(path).catch(() => null);
  return root === null ? null : { root, ignored: await ignoredPaths(root) };
}

/** Where siblings are looked for: the repository, or else the workspace. A home folder is too large to be either. */
async function surroundingsOf(paths: string[], workTree: WorkTree | null): Promise<string | null> {
  const folder = workTree?.root ?? (await destination(workspaceRoot()));
  const isTooLarge = isWithin(await destination(homedir()), folder);
  return isTooLarge || !paths.some((path) => isWithin(path, folder)) ? null : folder;
}

async function findUnder(path: string, workTree: WorkTree | null): Promise<FoundFiles> {
  if (basename(path) === SKILL_FILE) return findUnder(dirname(path), workTree);
  if ((await diskTree.find(path))?.kind === 'folder')
    return findChecked(path, workTree && isWithin(path, workTree.root) ? workTree : await openWorkTree(path));
  const [own, none] = [new Set([path]), new Set<string>()];
  return mayBeBenchmark(path) ? { skills: none, benchmarks: own } : { skills: own, benchmarks: none };
}

/** Every skill and benchmark under the paths, and those around them. A file that cannot be read is listed with the reason. */
export async function readRepository(given: string[]): Promise<Repository> {
  const paths: string[] = [];
  for (const path of given) {
    if (await diskTree.find(path)) paths.push(await realpath(path));
    else throw new SkillgaugeError('not_found', `There is no file or folder ${shownPath(resolve(path))}.`);
  }
  const workTree = await openWorkTree(paths[0] ?? workspaceRoot());
  const own = await Promise.all(paths.map((path) => findUnder(path, workTree)));
  const around = await surroundingsOf(paths, workTree);
  const all = around === null || paths.includes(around) ? own : [...own, await findChecked(around, workTree)];
  const sorted = (kind: keyof FoundFiles): string[] => [...new Set(all.flatMap((found) => [...found[kind]]))].sort();
  const isOwn = (kind: keyof FoundFiles, path: string): boolean => own.some((found) => found[kind].has(path));

  const tree = rememberingTree();
  const skillPaths = sorted('skills');
  const read: FoundBenchmark[] = [];
  for (const path of sorted('benchmarks')) read.push(await findBenchmark(tree, path, skillPaths));

  // A skill that lints or writes skills has others among its inputs, and those may be faulty on purpose.
  const tested = new Set(read.flatMap(({ source, skills }) => (source ? skills : [])));
  const inputs = read.flatMap(({ path, source, skills: own }) =>
    // A folder that holds the benchmark or its own skill, such as all of `skills`, is no mere input.
    (source ? inputPathsOf(source) : []).filter((input) => ![path, ...own].some((one) => isWithin(one, input))),
  );
  const isInput = (path: string): boolean =>
    !paths.includes(path) && !tested.has(path) && inputs.some((input) => path === input || isBelow(path, input));

  const skills: FoundSkill[] = [];
  // A benchmark has read its skills already, though maybe under another name.
  const snapshots = new Map(
    read
      .flatMap(({ source }) => source?.skills.filter((_, at) => source.benchmark.skills[at]?.name === undefined) ?? [])
      .map(({ path, snapshot }) => [path, snapshot]),
  );
  for (const path of [...new Set([...skillPaths, ...tested])].filter((path) => !isInput(path))) {
    const [snapshot, selected] = [snapshots.get(path), isOwn('skills', path)];
    skills.push(snapshot ? { path, snapshot, problem: null, selected } : await findSkill(tree, path, selected));
  }
  const benchmarks = read
    .filter(({ path }) => !isInput(path))
    .map((found) => ({
      ...found,
      selected: isOwn('benchmarks', found.path) || found.skills.some((skill) => isOwn('skills', skill)),
    }));
  return { paths, workTree, tree, skills, benchmarks };
}
