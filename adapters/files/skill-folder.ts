import { basename, dirname, parse, resolve } from 'node:path';
import { isSkillgaugeError, messageOf, SkillgaugeError } from '@/core/errors';
import { formatBytes } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import type { SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE, textOf } from '@/core/skills/skill-file';
import { snapshotOf } from '@/core/skills/snapshot';
import { isBelow } from './containment';
import { diskTree, type FileTree } from './file-tree';
import { shownPath } from './shown-path';
import { readOtherSkillFiles } from './skill-files';

export interface LocatedSkill {
  snapshot: SkillSnapshot;
  /** The absolute path of its SKILL.md. */
  path: string;
}

export async function readSkillFolder(path: string, name?: string): Promise<SkillSnapshot> {
  return (await readSkill(diskTree, path, name)).snapshot;
}

/** `path` is a SKILL.md or its folder. A file of any other name is a skill by itself, without its neighbours. */
export async function readSkill(tree: FileTree, path: string, name?: string): Promise<LocatedSkill> {
  const file = (await tree.find(resolve(path)))?.kind === 'folder' ? resolve(path, SKILL_FILE) : resolve(path);
  try {
    return { snapshot: await snapshotAt(tree, file, name), path: file };
  } catch (error) {
    const code = isSkillgaugeError(error) ? error.code : 'invalid';
    throw new SkillgaugeError(code, `${shownPath(file)}${tree.suffix}: ${messageOf(error)}`, { cause: error });
  }
}

async function snapshotAt(tree: FileTree, file: string, name: string | undefined): Promise<SkillSnapshot> {
  const [main, folder] = [await tree.find(file), await tree.find(dirname(file))];
  if (main?.kind !== 'file' || folder === null) throw new SkillgaugeError('not_found', 'There is no such file.');
  if (!isBelow(main.real, folder.real)) {
    throw new SkillgaugeError(
      'invalid',
      'This is a link that leads outside its folder. Give the path of the skill itself.',
    );
  }
  if (main.size > LIMITS.skillFileBytes) {
    throw new SkillgaugeError(
      'too_large',
      `It is over the limit of ${formatBytes(LIMITS.skillFileBytes)} for a skill.`,
    );
  }
  const alone = basename(file).toLowerCase() !== SKILL_FILE.toLowerCase();
  const content = await tree.read(main);
  const others = alone ? [] : await readOtherSkillFiles(tree, folder, textOf(content) ?? '');
  const files = [{ path: SKILL_FILE, content }, ...others.filter(({ path }) => path !== basename(file))];
  return snapshotOf(files, name, alone ? parse(file).name : basename(dirname(file)));
}
