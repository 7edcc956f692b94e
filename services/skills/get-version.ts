import { and, eq, inArray, type SQL } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import type { SkillVersion } from '@/core/skills/skill';
import { snapshotOf } from '@/core/skills/snapshot';
import { db } from '@/db/client';
import { skillFiles, skills, skillVersions } from '@/db/schema/skills';
import { readableTeams } from '@/services/authorize';
import { getSkill } from './get-skill';

export async function getSkillVersion(actor: Actor, id: string): Promise<SkillVersion> {
  const readable = readableTeams(actor, skills.team);
  const version = isUuid(id) ? await load(and(eq(skillVersions.id, id), readable)) : null;
  if (version === null) throw new SkillgaugeError('not_found', `There is no skill version "${id}".`);
  return version;
}

/** With no `version`, the current one. */
export async function findSkillVersion(
  actor: Actor,
  wanted: { name: string; version?: number; team?: string },
): Promise<SkillVersion> {
  const skill = await getSkill(actor, wanted.name, wanted.team);
  const number = wanted.version ?? skill.version;
  const found = skill.versions.find(({ version }) => version === number);
  if (found) return getSkillVersion(actor, found.id);
  const [newest, oldest] = [skill.versions[0]?.version, skill.versions.at(-1)?.version];
  const known = newest === oldest ? `only v${newest}` : `v${oldest} to v${newest}`;
  throw new SkillgaugeError('not_found', `The skill "${skill.name}" has no v${number}. It has ${known}.`);
}

async function load(condition: SQL | undefined): Promise<SkillVersion | null> {
  const [row] = await db()
    .select({ team: skills.team, name: skills.name, stored: skillVersions })
    .from(skillVersions)
    .innerJoin(skills, eq(skills.id, skillVersions.skill_id))
    .where(condition);
  if (row === undefined) return null;
  const { id, version, skill_id, files, seen_in_traffic } = row.stored;
  const hashes = files.map((file) => file.hash);
  const contents = await db()
    .select()
    .from(skillFiles)
    .where(and(eq(skillFiles.skill_id, skill_id), inArray(skillFiles.hash, hashes)));
  const byHash = new Map(contents.map(({ hash, content }) => [hash, content]));
  const snapshot = snapshotOf(
    files.map(({ hash, ...file }) => ({ ...file, content: byHash.get(hash) as Buffer })),
    row.name,
  );
  return { ...snapshot, id, version, team: row.team, ...(seen_in_traffic && { seen_in_traffic }) };
}
