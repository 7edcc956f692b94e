import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { SkillgaugeError } from '@/core/errors';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { diskTree } from './file-tree';

const PASSED_OVER = new Set(['.git', 'node_modules']);

/** The skills at or below a path, in name order. A file stands for itself, and a skill's own folder is not searched. */
async function findSkills(path: string): Promise<string[]> {
  if ((await diskTree.find(path))?.kind !== 'folder') return [path];
  if (await diskTree.find(join(path, SKILL_FILE))) return [join(path, SKILL_FILE)];
  const found: string[] = [];
  const entries = (await readdir(path, { withFileTypes: true })).filter(({ name }) => !PASSED_OVER.has(name));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const child = join(path, entry.name);
    // Skills are often linked into an agent's folder. No other link is followed, so none can lead in a circle.
    const linkedSkill = entry.isSymbolicLink() && (await diskTree.find(join(child, SKILL_FILE))) !== null;
    if (entry.isDirectory() || linkedSkill) found.push(...(await findSkills(child)));
  }
  return found;
}

/** The skills at or below paths that a user typed, each once. A path that has none is a mistake. */
export async function findSkillsIn(paths: string[]): Promise<string[]> {
  const files = new Map<string, string>();
  for (const path of paths) {
    if ((await diskTree.find(path)) === null)
      throw new SkillgaugeError('not_found', `There is no file or folder ${path}.`);
    const found = await findSkills(path);
    if (found.length === 0) throw new SkillgaugeError('not_found', `There is no ${SKILL_FILE} in or below ${path}.`);
    for (const file of found) files.set(resolve(file), file);
  }
  return [...files.values()];
}
