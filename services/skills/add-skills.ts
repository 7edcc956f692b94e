import { diskTree } from '@/adapters/files/file-tree';
import { findSkills } from '@/adapters/files/find-skills';
import { shownPath } from '@/adapters/files/shown-path';
import { type LocatedSkill, readSkill } from '@/adapters/files/skill-folder';
import { workspaceRoot } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import { messageOf, SkillgaugeError } from '@/core/errors';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { authorize } from '@/services/access/authorize';
import { listSkills } from './list-skills';
import { recordSkillVersion } from './record-version';

export interface AddedSkill {
  name: string;
  description: string;
  version: number | null;
  path: string;
  /** The version that was current before; null for a new skill. */
  previous_version: number | null;
  /** Set if that version came from another file, which may be another skill of the same name. */
  previous_path: string | null;
}

export interface AddReport {
  skills: AddedSkill[];
  rejected: { file: string; reason: string }[];
}

/** Records every skill at or below the paths, in order. One that cannot be read does not stop the others. */
export async function addSkills(
  actor: Actor,
  paths: string[],
  { team = actor.team, name }: { team?: string; name?: string } = {},
): Promise<AddReport> {
  authorize(actor, 'change', team);
  const files: string[] = [];
  for (const path of paths) {
    if ((await diskTree.find(path)) === null)
      throw new SkillgaugeError('not_found', `There is no file or folder ${path}.`);
    const found = await findSkills(path);
    if (found.length === 0) throw new SkillgaugeError('not_found', `There is no ${SKILL_FILE} in or below ${path}.`);
    files.push(...found);
  }

  const report: AddReport = { skills: [], rejected: [] };
  for (const file of files) {
    const skill = await readSkill(diskTree, file, name).catch((error: unknown) => {
      report.rejected.push({ file, reason: messageOf(error) });
    });
    if (skill) report.skills.push(await add(actor, skill, team));
  }
  return report;
}

async function add(actor: Actor, skill: LocatedSkill, team: string): Promise<AddedSkill> {
  const [previous] = await listSkills(actor, { team, name: skill.snapshot.name });
  const { name, description, version } = await recordSkillVersion(actor, skill.snapshot, { team, path: skill.path });
  const path = shownPath(skill.path, workspaceRoot());
  const previous_path = previous && previous.path !== path && previous.version !== version ? previous.path : null;
  return { name, description, version, path, previous_version: previous?.version ?? null, previous_path };
}
