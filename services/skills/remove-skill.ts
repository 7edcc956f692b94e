import { and, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { db } from '@/db/client';
import { skills } from '@/db/schema/skills';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize } from '@/services/authorize';
import { getSkill } from './get-skill';
import { fileOf } from './place-skill';
import { teamOfSkill } from './team-of-skill';

export interface Removal {
  name: string;
  team: string;
  removed: boolean;
}

/**
 * Takes a skill out of its team's library, or puts it back. No file is touched and no version is deleted, since runs and
 * proposals refer to them.
 */
export async function setSkillRemoved(
  actor: Actor,
  { name, team: named, removed }: Omit<Removal, 'team'> & { team?: string },
): Promise<Removal> {
  const team = await teamOfSkill(actor, name, named);
  authorize(actor, 'change', team);
  const skill = await getSkill(actor, name, team);
  if (skill.removed === removed) return { name, team, removed };
  // A file that is still there is ignored from now on. One that has gone is forgotten, so that it is added again if it returns.
  const path = removed && (await fileOf(actor, skill)).gone ? null : skill.path;
  await db().transaction(async (tx) => {
    await tx
      .update(skills)
      .set({ removed, path })
      .where(and(eq(skills.team, skill.team), eq(skills.name, skill.name)));
    await recordAudit(actor, { action: removed ? 'skill.remove' : 'skill.put_back', team, target: name }, tx);
  });
  return { name, team, removed };
}
