import { and, eq, isNull, type SQL, sql } from 'drizzle-orm';
import { workspaceRoot } from '@/adapters/env';
import { shownPath } from '@/adapters/files/shown-path';
import type { Actor } from '@/core/access/actor';
import type { SkillSnapshot, SkillVersion } from '@/core/skills/skill';
import { hashContent, hashWithoutModes, hasModes } from '@/core/skills/snapshot';
import { storableText } from '@/core/text';
import { db, type Transaction } from '@/db/client';
import { skillFiles, skills, skillVersions } from '@/db/schema/skills';
import { assertSkillOpenTo } from '@/services/access/ownership';
import { authorize } from '@/services/authorize';
import { ensureTeam } from '@/services/teams/ensure-team';
import { replaceSeenVersion } from './traffic-versions';

type Made = { source?: string; created_by?: string; created_at?: Date };

export interface RecordOptions {
  team?: string;
  /** The absolute path of the SKILL.md that was just read. It is remembered, so that an approval can write there. */
  path?: string;
  /** Makes this the current version. True by default with a `path`; without one, a version is only pinned. */
  current?: boolean;
  /** It was read from this machine's files or their repository. True by default with a `path`. */
  from_disk?: boolean;
  /** Stores it without a number. It gets one when the same content is recorded for real. */
  candidate?: boolean;
  /** Where, when and by whom it was made, if that was not here and now. */
  made?: Made;
  /** Runs last in the transaction that numbers the version, which is undone if this fails. */
  alongside?: (tx: Transaction, version: number | null) => Promise<unknown>;
}

type Stored = Pick<SkillVersion, 'id' | 'version'>;

const STORED = { id: skillVersions.id, version: skillVersions.version };

/** Content that is new to the team's skill gets the next number; content seen before keeps its own. */
export async function recordSkillVersion(
  actor: Actor,
  snapshot: SkillSnapshot,
  options: RecordOptions = {},
): Promise<SkillVersion> {
  const { team = actor.team, path, candidate, made, alongside } = options;
  const { current = path !== undefined, from_disk = path !== undefined } = options;
  authorize(actor, 'change', team);
  if (path !== undefined) await assertSkillOpenTo(actor, team, { path, snapshot });
  await ensureTeam(team);
  const name = storableText(snapshot.name);
  const stored = await db().transaction(async (tx) => {
    const skillId = await lockSkill(tx, team, name);
    const found =
      (await findStored(tx, skillId, snapshot, from_disk || Boolean(candidate))) ??
      (await store(tx, skillId, snapshot, { created_by: actor.name, ...made }));
    if (candidate) return found;
    if (from_disk || current) {
      const marks = { seen_in_traffic: false, ...(from_disk && { from_disk }) };
      await tx.update(skillVersions).set(marks).where(eq(skillVersions.id, found.id));
    }
    const version =
      found.version ??
      (await giveNumber(tx, skillId, found.id, await replaceSeenVersion(tx, { id: skillId, team }, snapshot)));
    if (current) {
      const place = path === undefined ? {} : { path: shownPath(path, workspaceRoot()) };
      await tx
        .update(skills)
        .set({ current_version: version, removed: false, ...place })
        .where(eq(skills.id, skillId));
    }
    await alongside?.(tx, version);
    return { id: found.id, version };
  });
  return { ...snapshot, ...stored, name, team };
}

/** Creates the skill if need be. Its row stays locked, so commands that run at once number their versions in turn. */
export async function lockSkill(tx: Transaction, team: string, name: string): Promise<string> {
  const rows = await tx
    .insert(skills)
    .values({ team, name })
    .onConflictDoUpdate({ target: [skills.team, skills.name], set: { name } })
    .returning({ id: skills.id });
  return (rows[0] as { id: string }).id;
}

function listedFiles({ files }: SkillSnapshot): (typeof skillVersions.$inferSelect)['files'] {
  return files.map(({ path, content, executable }) => ({
    path: storableText(path),
    hash: hashContent(content),
    executable,
  }));
}

/**
 * A version that was stored without file modes is the same as any with its content. It takes the first modes that this
 * machine sees it with, so an upgrade changes no skill, and a `chmod` after that does.
 */
async function findStored(
  tx: Transaction,
  skillId: string,
  snapshot: SkillSnapshot,
  isLocal: boolean,
): Promise<Stored | undefined> {
  const { skill_id, hash, hash_with_modes, created_at } = skillVersions;
  const find = async (condition: SQL | undefined): Promise<Stored | undefined> => {
    const where = and(eq(skill_id, skillId), condition);
    const [oldest] = await tx.select(STORED).from(skillVersions).where(where).orderBy(created_at);
    return oldest;
  };
  if (!hasModes(snapshot)) return find(eq(hash, snapshot.hash));
  const exact = await find(eq(hash_with_modes, snapshot.hash));
  if (exact) return exact;
  const modeless = await find(and(eq(hash, hashWithoutModes(snapshot.files)), isNull(hash_with_modes)));
  if (modeless && isLocal) {
    const modes = { hash_with_modes: snapshot.hash, files: listedFiles(snapshot) };
    await tx.update(skillVersions).set(modes).where(eq(skillVersions.id, modeless.id));
  }
  return modeless;
}

async function store(
  tx: Transaction,
  skillId: string,
  snapshot: SkillSnapshot,
  made: Made & { created_by: string; seen_in_traffic?: boolean },
): Promise<Stored> {
  const contents = snapshot.files.map(({ content }) => ({
    skill_id: skillId,
    hash: hashContent(content),
    content: Buffer.from(content),
  }));
  await tx.insert(skillFiles).values(contents).onConflictDoNothing();
  const rows = await tx
    .insert(skillVersions)
    .values({
      skill_id: skillId,
      hash: snapshot.hash,
      hash_with_modes: hasModes(snapshot) ? snapshot.hash : null,
      description: snapshot.description,
      files: listedFiles(snapshot),
      ...made,
    })
    .returning(STORED);
  return rows[0] as Stored;
}

async function giveNumber(tx: Transaction, skillId: string, id: string, freed?: number): Promise<number | null> {
  const next = freed ?? sql`(select coalesce(max(version), 0) + 1 from skill_versions where skill_id = ${skillId})`;
  const rows = await tx.update(skillVersions).set({ version: next }).where(eq(skillVersions.id, id)).returning(STORED);
  return (rows[0] as Stored).version;
}

/** Numbers a text that was seen in traffic, and gives its id. It does not become current. The caller has locked the skill. */
export async function storeSeenVersion(
  tx: Transaction,
  skillId: string,
  snapshot: SkillSnapshot,
  created_at: Date,
): Promise<string> {
  const made = { created_by: 'traffic', created_at, seen_in_traffic: true };
  const { id, version } =
    (await findStored(tx, skillId, snapshot, false)) ?? (await store(tx, skillId, snapshot, made));
  if (version === null) await giveNumber(tx, skillId, id);
  return id;
}
