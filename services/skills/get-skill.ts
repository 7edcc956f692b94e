import { and, desc, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { maskSecrets } from '@/core/secrets/mask';
import type { SkillDetail } from '@/core/skills/views';
import { db } from '@/db/client';
import { skills, skillVersions } from '@/db/schema/skills';
import { listSkills } from './list-skills';

export async function getSkill(actor: Actor, name: string, team: string = actor.team): Promise<SkillDetail> {
  const [skill] = await listSkills(actor, { team, name });
  if (skill === undefined) throw new SkillgaugeError('not_found', `The team "${team}" has no skill "${name}".`);
  const rows = await db()
    .select({ stored: skillVersions })
    .from(skillVersions)
    .innerJoin(skills, eq(skills.id, skillVersions.skill_id))
    .where(and(eq(skills.team, skill.team), eq(skills.name, skill.name)))
    .orderBy(desc(skillVersions.version));
  const versions = rows.flatMap(({ stored: { skill_id: _, from_disk: __, version, files, created_at, ...rest } }) =>
    version === null
      ? []
      : {
          ...rest,
          description: maskSecrets(rest.description),
          version,
          files: files.map(({ path }) => path),
          created_at: created_at.toISOString(),
        },
  );
  return { ...skill, versions };
}
