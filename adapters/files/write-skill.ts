import { chmod, lstat, mkdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { isBenchmarkFile, isResultFile } from '@/core/benchmarks/is-benchmark-file';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { type ChangedFile, changedFiles } from '@/core/skills/changed-files';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { destination, isBelow } from './containment';
import { shownPath } from './shown-path';
import { isSingleFileSkill, type LocatedSkill } from './skill-folder';

/** A version may have been sent from another machine, so its paths are not trusted. */
async function obstacle(folder: string, target: string, { path, before, after }: ChangedFile): Promise<string | null> {
  if (!isBelow(await destination(target), folder)) return "it lies outside the skill's folder";
  if (path.split(/[\\/]/).some((part) => part.startsWith('.')) || (after && isBenchmarkFile(basename(path), after))) {
    return 'dotfiles and benchmarks are no part of a skill';
  }
  const exists = (await lstat(target).catch(() => null)) !== null;
  return exists && !before ? 'a file that is no part of the skill is in its place' : null;
}

/** Whoever may read the file may run it, as after a git checkout. */
async function setExecutable(file: string, executable: boolean): Promise<void> {
  const { mode } = await stat(file);
  await chmod(file, executable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
}

/** Turns a skill on disk into `next`, each file atomically. If any file may not be written, none is. */
export async function writeSkill({ path: main, snapshot }: LocatedSkill, next: SkillSnapshot): Promise<void> {
  const folder = await destination(dirname(main));
  // A version that 0.1.0 stored may hold results, which are no longer part of a skill.
  const isResult = ({ path, after }: ChangedFile): boolean =>
    after !== undefined && isResultFile(basename(path), after);
  const changes = changedFiles(snapshot, next)
    .filter((file) => !isResult(file))
    .map((file) => ({ ...file, target: join(folder, file.path === SKILL_FILE ? basename(main) : file.path) }));
  const refuse = (target: string, reason: string): SkillgaugeError =>
    new SkillgaugeError('invalid', `Cannot write ${shownPath(target)}: ${reason}.`);

  for (const { target, ...file } of changes) {
    const reason =
      isSingleFileSkill(main) && file.path !== SKILL_FILE
        ? 'the skill is a single file'
        : await obstacle(folder, target, file);
    if (reason !== null) throw refuse(target, reason);
  }
  // SKILL.md goes last, so that it never names a file that is not there yet.
  for (const { target, after, executable } of changes.toReversed()) {
    try {
      await mkdir(dirname(target), { recursive: true });
      await (after ? writeFileAtomic(target, Buffer.from(after)) : rm(target));
      if (executable !== undefined) await setExecutable(target, executable);
    } catch (error) {
      throw refuse(target, messageOf(error));
    }
  }
}
