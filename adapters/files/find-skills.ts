import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { diskTree } from './file-tree';

const PASSED_OVER = new Set(['.git', 'node_modules']);

/** The skills at or below a path, in name order. A file stands for itself, and a skill's own folder is not searched. */
export async function findSkills(path: string): Promise<string[]> {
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
