import { basename, dirname, parse, resolve } from 'node:path';
import { workspaceRoot } from '@/adapters/env';
import { diskTree } from '@/adapters/files/file-tree';
import { shownPath } from '@/adapters/files/shown-path';
import { type LocatedSkill, readSkill } from '@/adapters/files/skill-folder';
import { skillState } from '@/adapters/files/workspace-skills';
import type { Actor } from '@/core/access/actor';
import { isSkillgaugeError } from '@/core/errors';
import { parseSkill } from '@/core/skills/parse-skill';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { distinctName } from '@/core/skills/skill-name';
import type { SkillSummary } from '@/core/skills/views';
import { findSkillVersion } from './get-version';
import { listSkills } from './list-skills';

export function pathOnDisk({ path }: SkillSummary): string | null {
  return path && resolve(workspaceRoot(), path);
}

/**
 * Whether the file at a stored skill's path, which now calls itself `name`, is still that skill: it is if the skill
 * was given another name than its own all along, and is not if its author has renamed it.
 */
export async function isStillSkill(actor: Actor, stored: SkillSummary, name: string): Promise<boolean> {
  if (stored.name === name) return true;
  const path = pathOnDisk(stored) ?? '';
  const { text } = await findSkillVersion(actor, stored);
  return (
    parseSkill(text, basename(path) === SKILL_FILE ? basename(dirname(path)) : parse(path).name).name !== stored.name
  );
}

export interface SkillFileState {
  /** The file was deleted, or holds another skill now. */
  gone: boolean;
  /** What the file calls itself, if it can be read. */
  name: string | null;
}

/** What has become of a stored skill's file. One that only came from elsewhere has none to lose. */
export async function fileOf(actor: Actor, stored: SkillSummary): Promise<SkillFileState> {
  const path = pathOnDisk(stored);
  if (!path) return { gone: false, name: null };
  try {
    const { name } = await skillState(path);
    return { gone: !(await isStillSkill(actor, stored, name)), name };
  } catch (error) {
    if (!isSkillgaugeError(error)) throw error;
    return { gone: error.code === 'not_found', name: null };
  }
}

export interface Namesake extends LocatedSkill {
  /** What the newcomer is called if both are kept. */
  free_name: string;
}

/** The other file that already holds a skill's name in a team's library, if it is still there. */
export async function findNamesake(
  { snapshot, path }: LocatedSkill,
  library: SkillSummary[],
): Promise<Namesake | null> {
  const holder = library.find(({ name }) => name === snapshot.name);
  const held = holder && pathOnDisk(holder);
  const other = held && held !== path ? await readSkill(diskTree, held).catch(() => null) : null;
  if (!other) return null;
  const taken = (name: string): boolean => library.some((skill) => skill.name === name);
  const [own, first] = [shownPath(path, workspaceRoot()), shownPath(other.path, workspaceRoot())];
  return { ...other, free_name: distinctName(snapshot.name, own, first, taken) };
}

/** For a benchmark's skills, which keep the names that it gives them and so become versions of their namesakes. */
export async function namesakeWarnings(actor: Actor, team: string, skills: readonly LocatedSkill[]): Promise<string[]> {
  const library = await listSkills(actor, { team });
  const warnings: string[] = [];
  for (const skill of skills) {
    const other = await findNamesake(skill, library);
    if (other === null || other.snapshot.hash === skill.snapshot.hash) continue;
    const [own, first] = [skill, other].map(({ path }) => shownPath(path, workspaceRoot()));
    warnings.push(
      `two files have the skill name "${skill.snapshot.name}". ${own} is now its current version, in place of ${first}. ` +
        `If they are different skills, give this one another "name" in the benchmark.`,
    );
  }
  return warnings;
}
