import { basename, dirname, parse, resolve } from 'node:path';
import { isSkillgaugeError, messageOf, SkillgaugeError } from '@/core/errors';
import { formatBytes } from '@/core/format/number';
import { LIMITS } from '@/core/limits';
import type { SkillFile, SkillSnapshot } from '@/core/skills/skill';
import { SKILL_FILE, textOf } from '@/core/skills/skill-file';
import { snapshotOf } from '@/core/skills/snapshot';
import { isBelow } from './containment';
import { diskTree, type FileTree, type TreeEntry } from './file-tree';
import { finishReplacing } from './replace-files';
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

/**
 * What is left on disk of a skill whose SKILL.md, or whole folder, has been deleted or emptied. Null if there is a
 * SKILL.md with something in it, or not even the folder above the skill's. `skill` gives its name, and the text by
 * which its files are told from its neighbours'.
 */
export async function readSkillRemains(file: string, skill: SkillSnapshot): Promise<LocatedSkill | null> {
  const folder = await diskTree.find(dirname(file));
  if (folder) await finishReplacing(folder.real);
  const main = await diskTree.find(file);
  if (main && (main.kind !== 'file' || main.size > LIMITS.skillFileBytes)) return null;
  if (!folder && !(await diskTree.find(dirname(dirname(file))))) return null;
  const blank = main ? [{ path: SKILL_FILE, content: await diskTree.read(main) }] : [];
  if (blank.some(({ content }) => textOf(content)?.trim() !== '')) return null;
  const files = [...blank, ...(folder ? await filesBeside(diskTree, file, folder, skill.text) : [])];
  return { path: file, snapshot: { name: skill.name, description: '', hash: '', text: '', files } };
}

/** Whether the skill is this one file, and not the folder around it. */
export function isSingleFileSkill(file: string): boolean {
  return basename(file).toLowerCase() !== SKILL_FILE.toLowerCase();
}

async function filesBeside(tree: FileTree, file: string, folder: TreeEntry, text: string): Promise<SkillFile[]> {
  const files = isSingleFileSkill(file) ? [] : await readOtherSkillFiles(tree, folder, text);
  return files.filter(({ path }) => path !== basename(file));
}

async function snapshotAt(tree: FileTree, file: string, name: string | undefined): Promise<SkillSnapshot> {
  const folder = await tree.find(dirname(file));
  if (folder && !folder.committed) await finishReplacing(folder.real);
  const main = await tree.find(file);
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
  const content = await tree.read(main);
  const files = [{ path: SKILL_FILE, content }, ...(await filesBeside(tree, file, folder, textOf(content) ?? ''))];
  return snapshotOf(files, name, isSingleFileSkill(file) ? parse(file).name : basename(dirname(file)));
}
