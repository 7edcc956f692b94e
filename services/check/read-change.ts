import { basename, dirname } from 'node:path';
import { dataFolder } from '@/adapters/env';
import { type BenchmarkFile, readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { destination, isBelow, isWithin } from '@/adapters/files/containment';
import type { FileTree, TreeEntry } from '@/adapters/files/file-tree';
import { holdsTests } from '@/adapters/files/find-checked';
import { differingRules, isIgnored } from '@/adapters/files/git-ignore';
import { type Base, type ChangedPath, changesSince, findBase, trackedFiles } from '@/adapters/git/changes';
import { commitTree } from '@/adapters/git/commit-tree';
import { isResultFile, mayBeBenchmark } from '@/core/benchmarks/is-benchmark-file';
import { SkillgaugeError } from '@/core/errors';
import { LIMITS } from '@/core/limits';
import { parseSkill } from '@/core/skills/parse-skill';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE, skillRoot } from '@/core/skills/skill-file';
import { type FoundSkill, findSkill, type Repository } from './read-repository';

/** How the work tree differs from the commit that it is checked against. */
export interface Change {
  root: string;
  base: Base;
  /** The files at that commit. */
  tree: FileTree;
  paths: ChangedPath[];
  /** A changed path that is `path`, lies below it, or is a link or a repository above it. */
  at(path: string): string | undefined;
  isIgnored(path: string): boolean;
  /** The benchmarks that the commit has and that were not found today. Null stands for one that could not be read. */
  lostBenchmarks: Map<string, BenchmarkFile | null>;
  /** For each skill in whose folder something changed, the same skill at the commit, even if it has moved. Null if new. */
  earlierSkills: Map<string, FoundSkill | null>;
}

function selfAndParents(path: string): string[] {
  return path === dirname(path) ? [path] : [path, ...selfAndParents(dirname(path))];
}

/** Leaves out what Skillgauge wrote itself: its data folder, and the reports of this and earlier commands. */
async function withoutOwnFiles(paths: ChangedPath[], tree: FileTree): Promise<ChangedPath[]> {
  const data = await destination(dataFolder());
  async function isReport({ path, is_new }: ChangedPath): Promise<boolean> {
    const entry = is_new && /\.(jsonl?|xml|md|txt|log)$/i.test(path) ? await tree.find(path) : null;
    // An empty file passes for a report that is being written, but may as well be a new input of a benchmark.
    if (entry?.kind !== 'file' || entry.size === 0 || entry.size > LIMITS.benchmarkBytes) return false;
    return isResultFile(path, await tree.read(entry));
  }
  const kept: ChangedPath[] = [];
  for (const changed of paths) if (!isBelow(changed.path, data) && !(await isReport(changed))) kept.push(changed);
  return kept;
}

/** The tracked files that a changed `.gitignore` may take out of a skill or put into one, though they are the same. */
async function reachedByIgnoreRules(
  root: string,
  paths: ChangedPath[],
  before: FileTree,
  after: FileTree,
): Promise<string[]> {
  const files = paths.filter(({ path }) => basename(path) === '.gitignore');
  if (files.length === 0) return [];
  const rules = await Promise.all(files.map(({ path }) => differingRules(before, after, path)));
  return (await trackedFiles(root)).filter((path) =>
    rules.some((rule) => isBelow(path, rule.folder) && isIgnored([rule], path, 'file')),
  );
}

function isSameSkill(a: SkillSnapshot, b: SkillSnapshot): boolean {
  const bodyOf = ({ text, name }: SkillSnapshot): string => parseSkill(text, name).body;
  return a.name === b.name || a.description === b.description || bodyOf(a) === bodyOf(b);
}

type Earlier = Pick<Change, 'tree' | 'paths' | 'at'>;

async function findEarlierSkills(repository: Repository, change: Earlier): Promise<Change['earlierSkills']> {
  const present = new Set(repository.skills.map(({ path }) => path));
  const gone: FoundSkill[] = [];
  for (const { path, is_new } of change.paths)
    if (!is_new && basename(path) === SKILL_FILE && !present.has(path))
      gone.push(await findSkill(change.tree, path, false));

  const earlier: Change['earlierSkills'] = new Map();
  for (const { path, snapshot } of repository.skills) {
    if (!change.at(skillRoot(path))) continue;
    if (await change.tree.find(path)) earlier.set(path, await findSkill(change.tree, path, false));
    else {
      const named = gone.findIndex((old) => old.snapshot?.name === snapshot?.name);
      const at =
        named >= 0 ? named : gone.findIndex((old) => old.snapshot && snapshot && isSameSkill(old.snapshot, snapshot));
      earlier.set(path, at < 0 ? null : (gone.splice(at, 1)[0] ?? null));
    }
  }
  return earlier;
}

async function findLostBenchmarks(repository: Repository, { tree, paths }: Earlier): Promise<Change['lostBenchmarks']> {
  const present = new Set(repository.benchmarks.map(({ path }) => path));
  const lost: Change['lostBenchmarks'] = new Map();
  for (const { path, is_new, is_indirect } of paths) {
    const entry = !is_new && !is_indirect && mayBeBenchmark(path) && !present.has(path) && (await tree.find(path));
    if (entry && entry.size <= LIMITS.benchmarkBytes && holdsTests(basename(path), await tree.read(entry)))
      lost.set(path, await readBenchmarkFile(path, tree).catch(() => null));
  }
  return lost;
}

export async function readChange(repository: Repository, ref: string): Promise<Change> {
  const { workTree } = repository;
  const outside = repository.paths.find((path) => !workTree || !isWithin(path, workTree.root));
  if (!workTree || outside !== undefined) {
    const where = workTree
      ? `is outside the repository at ${workTree.root}`
      : 'is not in a git repository that git can read';
    const advice = 'Leave out --against to run every benchmark by its own thresholds.';
    throw new SkillgaugeError('invalid', `${outside} ${where}. ${advice}`);
  }
  const { root, ignored } = workTree;
  const base = await findBase(root, ref);
  const paths = await withoutOwnFiles(await changesSince(root, base.commit), repository.tree);
  const committed = commitTree(root, base.commit, ref);
  const reached = await reachedByIgnoreRules(root, paths, committed, repository.tree);

  const changed = new Set(paths.map(({ path }) => path));
  const firstBelow = new Map<string, string>();
  for (const path of [...changed, ...reached].reverse())
    for (const above of selfAndParents(path)) firstBelow.set(above, path);
  const changedAbove = (path: string): string | undefined => selfAndParents(path).find((above) => changed.has(above));
  const at = (path: string): string | undefined => firstBelow.get(path) ?? changedAbove(path);

  // What has not changed is read from the disk. That is quicker, and has the same line endings as today's side.
  const contents = new Map<string, Uint8Array>();
  async function read(file: TreeEntry): Promise<Uint8Array> {
    const onDisk = changedAbove(file.real) ? null : await repository.tree.find(file.real);
    const content = contents.get(file.real) ?? (await (onDisk ? repository.tree.read(onDisk) : committed.read(file)));
    contents.set(file.real, content);
    return content;
  }
  const earlier = { tree: { ...committed, read }, paths, at };
  return {
    ...earlier,
    root,
    base,
    isIgnored: (path) => selfAndParents(path).some((above) => ignored.has(above)),
    lostBenchmarks: await findLostBenchmarks(repository, earlier),
    earlierSkills: await findEarlierSkills(repository, earlier),
  };
}
