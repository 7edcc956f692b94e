import { and, eq, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { maskSecrets } from '@/core/secrets/mask';
import type { SkillSummary } from '@/core/skills/views';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { skills, skillVersions } from '@/db/schema/skills';
import { authorize, readableTeams } from '@/services/authorize';
import { teamNamed } from '@/services/team-named';

/** A skill that was only pinned or seen has no current version, so its newest stands in: a whole folder, if it has one. */
const shownVersion = sql`coalesce(
  ${skills.current_version},
  (select version from skill_versions newest where newest.skill_id = ${skills.id} and version is not null
    order by seen_in_traffic, case when seen_in_traffic then created_at end desc, version desc limit 1)
)`;

interface SkillQuery {
  team?: string;
  name?: string;
  /** Whether removed skills count. By default they do where a `name` is asked for. */
  withRemoved?: boolean;
}

/** By name, with secrets masked. With no `team`, the skills of every team that the actor may read. */
export async function listSkills(
  actor: Actor,
  { team: named, name, withRemoved = name !== undefined }: SkillQuery = {},
): Promise<SkillSummary[]> {
  const team = named && (await teamNamed(actor, named));
  if (team !== undefined) authorize(actor, 'read', team);
  const rows = await db()
    .select({
      name: skills.name,
      description: skillVersions.description,
      version: sql<number>`${skillVersions.version}`,
      hash: skillVersions.hash,
      hash_with_modes: skillVersions.hash_with_modes,
      team: skills.team,
      path: skills.path,
      removed: skills.removed,
      seen_in_traffic: skillVersions.seen_in_traffic,
      created_at: skillVersions.created_at,
    })
    .from(skills)
    .innerJoin(skillVersions, and(eq(skillVersions.skill_id, skills.id), eq(skillVersions.version, shownVersion)))
    .where(
      and(
        team === undefined ? readableTeams(actor, skills.team) : eq(skills.team, storableText(team)),
        name === undefined ? undefined : eq(skills.name, storableText(name)),
        withRemoved ? undefined : eq(skills.removed, false),
      ),
    )
    .orderBy(skills.name, skills.team);
  return rows.map((row) => ({
    ...row,
    description: maskSecrets(row.description),
    created_at: row.created_at.toISOString(),
  }));
}
