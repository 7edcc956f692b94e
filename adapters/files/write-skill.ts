import { lstat } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { isBenchmarkFile, isResultFile } from '@/core/benchmarks/is-benchmark-file';
import { SkillgaugeError } from '@/core/errors';
import { type ChangedFile, changedFiles } from '@/core/skills/changed-files';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { destination, isBelow } from './containment';
import { diskTree, type FileTree } from './file-tree';
import { type Replacement, replaceFiles } from './replace-files';
import { shownPath } from './shown-path';
import { isSingleFileSkill, type LocatedSkill, readSkill } from './skill-folder';

export type SkillWrite = ChangedFile & Replacement;

interface Obstacle {
  path: string;
  reason: string;
}

/** A version may have been sent from another machine, so its paths are not trusted. */
async function obstacle(main: string, { path, target, before, after }: SkillWrite): Promise<string | null> {
  if (isSingleFileSkill(main) && path !== SKILL_FILE) return 'the skill is a single file';
  if (!isBelow(target, await destination(dirname(main)))) return "it lies outside the skill's folder";
  if (path.split(/[\\/]/).some((part) => part.startsWith('.')) || (after && isBenchmarkFile(basename(path), after))) {
    return 'dotfiles and benchmarks are not part of a skill';
  }
  const exists = (await lstat(target).catch(() => null)) !== null;
  return exists && !before ? 'a file that is not part of the skill is in its place' : null;
}

/** What turns a skill on disk into `next`. SKILL.md comes last, so that it never names a file that is not there yet. */
export async function plannedWrites(
  { path: main, snapshot }: LocatedSkill,
  next: SkillSnapshot,
): Promise<SkillWrite[]> {
  // A version that 0.1.0 stored may hold results, which are no longer part of a skill.
  const changes = changedFiles(snapshot, next).filter(
    ({ path, after }) => !after || !isResultFile(basename(path), after),
  );
  const writes = changes.toReversed().map(async (file) => {
    const place = file.path === SKILL_FILE ? main : join(dirname(main), file.path);
    // A link is written through, but is itself what gets deleted.
    const target = file.after ? await destination(place) : join(await destination(dirname(place)), basename(place));
    return { ...file, target };
  });
  return Promise.all(writes);
}

async function firstObstacle(main: string, writes: SkillWrite[]): Promise<Obstacle | null> {
  for (const write of writes) {
    const reason = await obstacle(main, write);
    if (reason !== null) return { path: write.path, reason };
  }
  return null;
}

/** The disk as it would be after these writes. */
function treeAfter(writes: SkillWrite[]): FileTree {
  const below = (folder: string): string[] =>
    writes.flatMap(({ target }) => (isBelow(target, folder) ? relative(folder, target).split(sep, 1) : []));
  const contentOf = (real: string): Uint8Array | undefined => writes.find(({ target }) => target === real)?.after;
  return {
    suffix: '',
    async find(path) {
      const found = await diskTree.find(path);
      if (found) return found;
      const content = contentOf(path);
      if (content) return { kind: 'file', size: content.length, real: path };
      return below(path).length > 0 ? { kind: 'folder', size: 0, real: path } : null;
    },
    list: async (folder) => [...new Set([...(await diskTree.list(folder).catch(() => [])), ...below(folder.real)])],
    read: async (file) => contentOf(file.real) ?? diskTree.read(file),
  };
}

/** Why these files of `next` cannot be written, or would not then read back as they were tested. Nothing is written. */
export async function whyUnwritable(
  checkout: LocatedSkill,
  next: SkillSnapshot,
  paths: readonly string[],
): Promise<Obstacle | null> {
  const writes = (await plannedWrites(checkout, next)).filter(({ path }) => paths.includes(path));
  const found = await firstObstacle(checkout.path, writes);
  if (found || writes.length === 0) return found;
  const { snapshot } = await readSkill(treeAfter(writes), checkout.path);
  const changes = changedFiles(checkout.snapshot, snapshot);
  const folder = await destination(dirname(checkout.path));
  for (const { path, target, after } of writes) {
    if (!snapshot.files.some((file) => file.path === path))
      return {
        path,
        reason: 'it would be not part of the skill, since git ignores it, or it is among tests or behind a link',
      };
    for (const other of changes) {
      const wanted = next.files.find((file) => file.path === other.path)?.content ?? new Uint8Array();
      if ((await destination(join(folder, other.path))) === target && Buffer.compare(wanted, after ?? wanted) !== 0)
        return { path, reason: `a link makes it the same file as ${other.path}, so both need the same edit` };
    }
  }
  return null;
}

/** Turns a skill on disk into `next`: all its files, or none. */
export async function writeSkill(checkout: LocatedSkill, next: SkillSnapshot): Promise<void> {
  const folder = dirname(checkout.path);
  const writes = await plannedWrites(checkout, next);
  const found = await firstObstacle(checkout.path, writes);
  if (found) {
    const file = found.path === SKILL_FILE ? checkout.path : join(folder, found.path);
    throw new SkillgaugeError('invalid', `Cannot write ${shownPath(file)}: ${found.reason}.`);
  }
  await replaceFiles(await destination(folder), [...new Map(writes.map((write) => [write.target, write])).values()]);
}
