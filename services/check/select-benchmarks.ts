import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { workspaceRoot } from '@/adapters/env';
import { type BenchmarkFile, readBenchmarkFile } from '@/adapters/files/benchmark-file';
import { destination, isWithin } from '@/adapters/files/containment';
import { settingsIn } from '@/adapters/files/settings-in-tree';
import { shownPath } from '@/adapters/files/shown-path';
import { loadSettings } from '@/adapters/files/workspace';
import { isEvalsFile } from '@/core/benchmarks/evals';
import type { PinnedFiles } from '@/core/benchmarks/input-files';
import { settingsReach } from '@/core/check/settings-change';
import { SETTINGS_FILE, type Settings } from '@/core/settings/settings';
import type { SkillSnapshot } from '@/core/skills/skill';
import { skillRoot } from '@/core/skills/skill-file';
import { programChanges } from './program-changes';
import type { Change } from './read-change';
import { type FoundBenchmark, findBenchmark, inputPathsOf, type Repository } from './read-repository';

export interface SelectedBenchmark extends FoundBenchmark {
  /** `compare` runs it against the base commit. `thresholds` runs it alone, and so does `new`, which has no baseline. */
  action: 'compare' | 'thresholds' | 'new' | 'skip';
  /** Why it runs, such as `skills/tracking/SKILL.md changed`. */
  reason: string | null;
  /** Its path at the base commit, if that was another. */
  moved_from?: string;
  /** The ids of the prompts that it did not have at the base commit, and how many it has lost since. */
  new_prompts: string[];
  removed_prompts: number;
}

export interface Selection {
  benchmarks: SelectedBenchmark[];
  /** The benchmarks that the change deletes. */
  removed: string[];
}

type Decision = Omit<SelectedBenchmark, keyof FoundBenchmark>;

const SAME_PROMPTS = { new_prompts: [], removed_prompts: 0 };

const changed = (path: string): string => `${shownPath(path)} changed`;

/** Undefined if they have not changed, and null if the earlier file cannot be read. */
async function earlierSettings({ at, tree }: Change): Promise<Settings | null | undefined> {
  return at(await destination(join(workspaceRoot(), SETTINGS_FILE))) ? settingsIn(tree) : undefined;
}

async function pinnedFilesOf(source: BenchmarkFile): Promise<PinnedFiles> {
  if (inputPathsOf(source).length === 0) return {};
  return (await (await import('@/adapters/files/benchmark-inputs')).readBenchmarkInputs(source)).pinned;
}

function differingFile(before: SkillSnapshot, after: SkillSnapshot): string {
  const [old, current] = [before, after].map(({ files }) => new Map(files.map((file) => [file.path, file])));
  const differs = (path: string): boolean => {
    const [a, b] = [old?.get(path), current?.get(path)];
    return !a || !b || a.executable !== b.executable || Buffer.compare(a.content, b.content) !== 0;
  };
  return [...after.files, ...before.files].find(({ path }) => differs(path))?.path ?? '';
}

/** A `{query, should_trigger}` file's trials end with the choice of a skill, which goes by its name and description alone. */
function seesListingOnly({ text, path, benchmark }: BenchmarkFile): boolean {
  return isEvalsFile(text, path) && benchmark.prompts.every(({ routing_only, files }) => routing_only && !files);
}

/** The first difference in what two runs would be given. Files that no trial gets, as a skill's dotfiles, make none. */
async function differenceOf(before: BenchmarkFile, pinned: PinnedFiles, after: BenchmarkFile): Promise<string | null> {
  if (before.path !== after.path) return `moved from ${shownPath(before.path)}`;
  for (const [index, { path, snapshot }] of after.skills.entries()) {
    const old = before.skills[index];
    const isListedAlike = old?.snapshot.name === snapshot.name && old.snapshot.description === snapshot.description;
    if (old?.path === path && old.snapshot.hash !== snapshot.hash && !(isListedAlike && seesListingOnly(after)))
      return changed(skillRoot(path) === path ? path : join(dirname(path), differingFile(old.snapshot, snapshot)));
  }
  if (before.text !== after.text || !isDeepStrictEqual(before.benchmark, after.benchmark)) return 'the file changed';
  const now = await pinnedFilesOf(after).catch((): PinnedFiles => ({}));
  const input = Object.keys(pinned).find((from) => !isDeepStrictEqual(pinned[from], now[from]));
  return input === undefined ? null : changed(join(dirname(after.path), input));
}

/** Takes the deleted benchmark that has most of this one's prompts out of `lost`. Git pairs no untracked file. */
function takeMoved({ benchmark }: BenchmarkFile, lost: Change['lostBenchmarks']): BenchmarkFile | null {
  const keys = new Set(benchmark.prompts.map(({ id, text }) => `${id} ${text}`));
  const share = ({ benchmark: { prompts } }: BenchmarkFile): number =>
    prompts.filter(({ id, text }) => keys.has(`${id} ${text}`)).length / prompts.length;
  const [best] = [...lost.values()]
    .flatMap((old) => (old && share(old) >= 0.5 ? old : []))
    .sort((a, b) => share(b) - share(a));
  if (best) lost.delete(best.path);
  return best ?? null;
}

/** A mistake that was there before stands in the way only of a change to the file, or to a skill that it lies in or names. */
async function isReachedThoughBroken(
  { path, skills }: FoundBenchmark,
  repository: Repository,
  { at, isIgnored, earlierSkills, paths, tree }: Change,
): Promise<boolean> {
  if (at(path) || isIgnored(path) || skills.some((skill) => at(skillRoot(skill)))) return true;
  if (paths.length === 0) return false;
  const entry = await repository.tree.find(path);
  const text = entry ? await repository.tree.read(entry).then(String, () => '') : '';
  if ([...earlierSkills.keys()].some((skill) => text.includes(basename(skillRoot(skill))))) return true;
  return (await readBenchmarkFile(path, tree).catch(() => null)) !== null;
}

/** Decides for each benchmark whether the change can reach it. In doubt it can. Without a change, all of them run. */
export async function selectBenchmarks(repository: Repository, given: Change | null): Promise<Selection> {
  const found = repository.benchmarks.filter(({ selected }) => selected);
  if (given === null) {
    const all = found.map(
      (one): SelectedBenchmark => ({ ...one, ...SAME_PROMPTS, action: 'thresholds', reason: null }),
    );
    return { benchmarks: all, removed: [] };
  }
  const change: Change = given;
  const { at, isIgnored, tree } = change;
  const lost = new Map(change.lostBenchmarks);
  const isAskedFor = (path: string): boolean => repository.paths.some((asked) => isWithin(path, asked));
  // A file that an edit has left unrecognisable as a benchmark must not pass for a deleted one.
  for (const path of [...lost.keys()]) {
    if (!(await repository.tree.find(path))) continue;
    lost.delete(path);
    if (isAskedFor(path)) found.push(await findBenchmark(repository.tree, path, []));
  }
  const settings = await earlierSettings(change);
  const programs = programChanges(repository, change);
  // A link can change what a folder holds without a change below that folder.
  const mayReachAll = change.paths.some(({ is_indirect }) => is_indirect);

  async function outsideReason(source: BenchmarkFile, inputs: string[]): Promise<string | null> {
    const isReached =
      settings !== undefined &&
      (!settings || settingsReach(settings, loadSettings(), source.benchmark, isEvalsFile(source.text, source.path)));
    if (isReached) return changed(SETTINGS_FILE);
    const code = await programs.reaching(source);
    if (code) return `${changed(code)}, which its connector or agent may use`;
    const unseen = inputs.find(isIgnored);
    const origin = unseen && (await programs.anyCode());
    return origin ? `${changed(origin)}, from which the git-ignored ${shownPath(unseen)} may be made` : null;
  }

  async function select(one: FoundBenchmark): Promise<Decision> {
    const { path, source } = one;
    const skip = { ...SAME_PROMPTS, action: 'skip', reason: null } as const;
    const asNew = (reason: string): Decision => ({ ...SAME_PROMPTS, action: 'new', reason });
    if (source === null)
      return (await isReachedThoughBroken(one, repository, change)) ? { ...skip, action: 'thresholds' } : skip;
    const named = [...source.skills.map((skill) => skillRoot(skill.path)), ...inputPathsOf(source)];
    const inputs = [
      ...named,
      ...(await Promise.all(named.map(async (input) => (await repository.tree.find(input))?.real ?? input))),
    ];
    const outside = await outsideReason(source, inputs);
    if (!outside && !mayReachAll && !isIgnored(path) && ![path, ...inputs].some(at)) return skip;

    const existed = (await tree.find(path)) !== null;
    const before = existed ? await readBenchmarkFile(path, tree).catch(() => null) : takeMoved(source, lost);
    const pinned = before && (await pinnedFilesOf(before).catch(() => null));
    if (!before || !pinned) {
      // What git does not hold, as a skill in a submodule, cannot be read at any commit, changed or not.
      if (existed && !outside && ![path, ...named, ...inputs].some(at)) return skip;
      return asNew(existed || before ? `it cannot be read${tree.suffix}` : `it is not there${tree.suffix}`);
    }
    const reason = (await differenceOf(before, pinned, source)) ?? outside;
    if (reason === null) return skip;
    const earlier = new Set(before.benchmark.prompts.map(({ id }) => id));
    const new_prompts = source.benchmark.prompts.flatMap(({ id }) => (earlier.has(id) ? [] : id));
    const shared = source.benchmark.prompts.length - new_prompts.length;
    const removed_prompts = earlier.size - shared;
    if (shared === 0) return { ...asNew('all its prompts are new'), removed_prompts };
    return { action: 'compare', reason, new_prompts, removed_prompts, moved_from: existed ? undefined : before.path };
  }

  const benchmarks: SelectedBenchmark[] = [];
  for (const one of found) benchmarks.push({ ...one, ...(await select(one)) });
  return { benchmarks, removed: [...lost.keys()].filter(isAskedFor) };
}
