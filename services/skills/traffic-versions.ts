// The versions that are recovered from captures. Their text is content, so they last only while a capture has it.
import { and, eq, inArray, isNull, or, type SQL, sql } from 'drizzle-orm';
import { maskSecrets } from '@/core/secrets/mask';
import { isSameText } from '@/core/skills/match-text';
import type { SkillSnapshot, SkillVersion } from '@/core/skills/skill';
import { trafficName } from '@/core/skills/skill-calls';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { hashContent } from '@/core/skills/snapshot';
import { db, pg, type Transaction } from '@/db/client';
import { proposals } from '@/db/schema/proposals';
import { skillFiles, skills, skillVersions } from '@/db/schema/skills';

export interface VersionText {
  id: string;
  version: number;
  seen_in_traffic: boolean;
  created_at: Date;
  /** Of SKILL.md, with secrets masked as they are in captures. */
  text: string;
}

/** The numbered versions that meet a condition on `skills` and `skill_versions`, oldest first. */
export async function versionTexts(
  where: SQL | undefined,
  tx: Pick<Transaction, 'select'> = db(),
): Promise<VersionText[]> {
  const { id, version, seen_in_traffic, created_at, skill_id, files } = skillVersions;
  const main = sql`(select file->>'hash' from jsonb_array_elements(${files}) file where file->>'path' = ${SKILL_FILE})`;
  const rows = await tx
    .select({ id, version, seen_in_traffic, created_at, content: skillFiles.content })
    .from(skillVersions)
    .innerJoin(skills, eq(skills.id, skill_id))
    .innerJoin(skillFiles, and(eq(skillFiles.skill_id, skill_id), eq(skillFiles.hash, main)))
    .where(where)
    .orderBy(created_at, version);
  return rows.flatMap(({ content, version, ...row }) =>
    version === null ? [] : { ...row, version, text: maskSecrets(new TextDecoder().decode(content)) },
  );
}

const RUNS_WITH_VERSION = sql`select from runs where skills @> jsonb_build_array(jsonb_build_object('version_id', skill_versions.id))`;

/** A run or a proposal refers to the version that it was made with. */
const IS_UNPINNED = sql`not exists (select from proposals where skill_versions.id in (base_version_id, candidate_version_id))
  and not exists (${RUNS_WITH_VERSION})`;

/** Takes the loads from these versions, and deletes the files that no version has any more. */
async function release(tx: Transaction, versions: { id: string; skill_id: string }[]): Promise<void> {
  for (const { id, skill_id } of versions) {
    await tx.execute(sql`update skill_loads set version_id = null, unmatched = true where version_id = ${id}`);
    await tx.execute(sql`
      delete from skill_files where skill_id = ${skill_id} and not exists (
        select from skill_versions where skill_id = ${skill_id} and files @> jsonb_build_array(jsonb_build_object('hash', skill_files.hash)))`);
  }
}

/** Deletes the unpinned versions from traffic that meet a condition, with their text. Gives their numbers. */
async function deleteVersions(tx: Transaction, where: SQL | undefined): Promise<(number | null)[]> {
  const gone = await tx
    .delete(skillVersions)
    .where(and(eq(skillVersions.seen_in_traffic, true), where, IS_UNPINNED))
    .returning({ id: skillVersions.id, skill_id: skillVersions.skill_id, version: skillVersions.version });
  await release(tx, gone);
  return gone.map(({ version }) => version);
}

const REMOVED_TEXT = 'This text came from captures that have been deleted or have expired.\n';

/**
 * Leaves a notice in place of the versions from traffic that meet a condition, and of the edits to them that nobody
 * approved. Their rows stay for the proposals and runs that refer to them, but leave the library.
 */
async function emptyVersions(tx: Transaction, where: SQL | undefined): Promise<void> {
  const found = await tx
    .select({ id: skillVersions.id })
    .from(skillVersions)
    .where(and(eq(skillVersions.seen_in_traffic, true), where));
  const ids = found.map(({ id }) => id);
  if (ids.length === 0) return;
  const made = await tx
    .update(proposals)
    .set({ edits: [], rationale: '' })
    .where(inArray(proposals.base_version_id, ids))
    .returning({ id: proposals.candidate_version_id });
  const candidates = made.flatMap(({ id }) => id ?? []);
  const hash = hashContent(REMOVED_TEXT);
  const files = [{ path: SKILL_FILE, hash }];
  const emptied = await tx
    .update(skillVersions)
    .set({ version: null, hash, hash_with_modes: null, description: '', files, seen_in_traffic: false })
    .where(
      or(inArray(skillVersions.id, ids), and(inArray(skillVersions.id, candidates), isNull(skillVersions.version))),
    )
    .returning({ id: skillVersions.id, skill_id: skillVersions.skill_id });
  const notices = emptied.map(({ skill_id }) => ({ skill_id, hash, content: Buffer.from(REMOVED_TEXT) }));
  await tx.insert(skillFiles).values(notices).onConflictDoNothing();
  await release(tx, emptied);
}

/** For each of these versions that came from traffic, the newest capture with its text. */
export async function capturesWithText(versions: SkillVersion[]): Promise<string[]> {
  const ids = versions.flatMap(({ id, seen_in_traffic }) => (seen_in_traffic ? id : []));
  const rows = await pg()<{ id: string }[]>`
    select distinct on (version_id) text_capture_id as id from skill_loads load
      join skill_events event on event.capture_id = text_capture_id and event.skill = load.skill and kind = 'text'
      join capture_contents content on content.capture_id = text_capture_id
    where version_id = any(${ids}::uuid[]) order by version_id, load.timestamp desc`;
  return rows.map(({ id }) => id);
}

/**
 * For a version that is about to get a number. If its text was seen in traffic, it replaces that version and this gives
 * the number. Loads that matched no whole version are compared again.
 */
export async function replaceSeenVersion(
  tx: Transaction,
  { id: skillId, team }: { id: string; team: string },
  { name, text }: SkillSnapshot,
): Promise<number | undefined> {
  const seen = await versionTexts(and(eq(skills.id, skillId), eq(skillVersions.seen_in_traffic, true)), tx);
  const masked = maskSecrets(text);
  const same = seen.filter((version) => isSameText(masked, { text: version.text, whole: true })).map(({ id }) => id);
  await tx.execute(sql`
    update skill_loads set unmatched = true
    where skill = ${trafficName(name)} and team = ${team} and version_id is null and text_capture_id is not null`);
  const [number] = same.length > 0 ? await deleteVersions(tx, inArray(skillVersions.id, same)) : [];
  return number ?? undefined;
}

/** Deletes the versions from traffic whose text no capture has any more, and the skills that had no other. */
export async function deleteUnseenVersions(team: string): Promise<void> {
  await db().transaction(async (tx) => {
    const isSeen = sql`exists (select from skill_versions where skill_id = skills.id and seen_in_traffic)`;
    const locked = await tx
      .select({ id: skills.id })
      .from(skills)
      .where(and(eq(skills.team, team), isSeen))
      .for('update');
    const ids = locked.map(({ id }) => id);
    const isUnseen = sql`not exists (
      select from skill_loads load
        join skill_events event on event.capture_id = text_capture_id and event.skill = load.skill and kind = 'text'
        join capture_contents content on content.capture_id = text_capture_id
      where version_id = skill_versions.id)`;
    const unseen = and(inArray(skillVersions.skill_id, ids), isUnseen);
    await deleteVersions(tx, unseen);
    // A run that is made from captures keeps its plan only while those captures keep their content.
    await emptyVersions(
      tx,
      and(unseen, sql`not exists (${RUNS_WITH_VERSION} and origin = 'executed' and plan <> '[]')`),
    );
    const isEmpty = sql`not exists (select from skill_versions where skill_id = skills.id)`;
    await tx.delete(skills).where(and(inArray(skills.id, ids), isEmpty));
  });
}
