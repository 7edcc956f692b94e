import { basename } from 'node:path';
import { backUpFolder, compareFolder, writeFolder } from '@/adapters/files/install-folder';
import { shownPath } from '@/adapters/files/shown-path';
import type { Actor } from '@/core/access/actor';
import { isBenchmarkFile } from '@/core/benchmarks/is-benchmark-file';
import type { SkillFile } from '@/core/skills/skill';
import { addSkills } from './add-skills';

export interface CopyOptions {
  team?: string;
  force?: boolean;
  /** A benchmark in the workspace can carry a schedule, and so run by itself. They are therefore left out unless asked for. */
  benchmarks?: boolean;
}

interface Copied {
  /** Where the folder that it replaced is kept. */
  backup: string | null;
  /** The paths of its benchmarks, if they were left out. */
  left_out: string[];
}

/** Makes `target` hold a skill's files. A folder that differs is replaced only with `force`. */
export async function copySkill(actor: Actor, target: string, all: SkillFile[], options: CopyOptions): Promise<Copied> {
  const tests = options.benchmarks ? [] : all.filter(({ path, content }) => isBenchmarkFile(basename(path), content));
  const files = all.filter((file) => !tests.includes(file));
  const state = await compareFolder(target, files);
  let backup: string | null = null;
  if (state === 'different') {
    if (!options.force)
      throw new Error(`${shownPath(target)} exists and differs. Pass --force to replace it; a copy is kept.`);
    backup = await backUpFolder(target);
    // What was there stays in the history, if it was a skill at all.
    await addSkills(actor, [target], { team: options.team }).catch(() => {});
  }
  if (state !== 'same') await writeFolder(target, files, state === 'different');
  return { backup, left_out: tests.map(({ path }) => path) };
}
