import { and, eq, inArray, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { readCapture } from '@/core/captures/read-capture';
import { asObject, asText } from '@/core/json';
import { LIMITS } from '@/core/limits';
import { seenTexts } from '@/core/skills/loads';
import { matchingVersions, withPlaceholders } from '@/core/skills/match-text';
import { bodyOf, type SeenText } from '@/core/skills/seen-text';
import { skillOfCall, trafficName } from '@/core/skills/skill-calls';
import { SKILL_FILE } from '@/core/skills/skill-file';
import { snapshotOf } from '@/core/skills/snapshot';
import { storableText } from '@/core/text';
import { db, pg } from '@/db/client';
import { skillLoads } from '@/db/schema/skill-loads';
import { skills } from '@/db/schema/skills';
import { readableTeams } from '@/services/authorize';
import { readRecords } from '@/services/captures/query/read-records';
import { lockSkill, storeSeenVersion } from './record-version';
import { deleteUnseenVersions, type VersionText, versionTexts } from './traffic-versions';

/** A tool that gives other text each time, such as one with the date in it, must not fill the library. */
const MOST_SEEN_VERSIONS = 200;
/** Of one skill. Any more wait for the next time that the library is read. */
const TEXTS_AT_ONCE = 300;

/** Loads that gave one text, with the first of them that still has its content. */
interface Group {
  loads: string[];
  first_seen: Date;
  load_id: string | null;
  text_capture_id: string | null;
}

/** In a log, the arguments are in the call that loaded the skill, and the text is in the next. */
async function readText(skill: string, { load_id, text_capture_id }: Group): Promise<SeenText | undefined> {
  let [seen, given]: [SeenText?, string?] = [];
  for await (const [id, record] of readRecords(load_id && text_capture_id ? [load_id, text_capture_id] : [])) {
    const capture = readCapture(record);
    const call = capture.tool_calls.find((each) => trafficName(skillOfCall(each) ?? '') === skill);
    if (id === load_id) given = asText(asObject(call?.arguments).args)?.trim();
    if (id === text_capture_id) seen = seenTexts(record, capture).get(skill);
  }
  return seen && { ...seen, arguments: seen.arguments ?? given };
}

/** The versions that have this text, among the team's skills that traffic calls `skill`. A new text becomes one. */
async function versionsWith(team: string, skill: string, seen: SeenText, first_seen: Date): Promise<VersionText[]> {
  const own = await db().select({ name: skills.name }).from(skills).where(eq(skills.team, team)).orderBy(skills.name);
  const names = own.flatMap(({ name }) => (trafficName(name) === skill ? name : []));
  const name = names.includes(skill) ? skill : (names[0] ?? skill);
  const ofSkill = and(eq(skills.team, team), inArray(skills.name, [name, ...names]));
  const text = `${storableText(withPlaceholders(seen))}\n`;
  const isVersion = seen.whole && bodyOf(text) !== '' && Buffer.byteLength(text) <= LIMITS.skillFileBytes;
  return db().transaction(async (tx) => {
    const skillId = isVersion ? await lockSkill(tx, team, name) : null;
    const known = await versionTexts(ofSkill, tx);
    const found = matchingVersions(known, seen);
    const folders = found.filter(({ seen_in_traffic }) => !seen_in_traffic);
    if (found.length > 0 || !skillId) return folders.length > 0 ? folders : found.slice(0, 1);
    if (known.filter(({ seen_in_traffic }) => seen_in_traffic).length >= MOST_SEEN_VERSIONS) return [];
    const snapshot = snapshotOf([{ path: SKILL_FILE, content: Buffer.from(text) }], name, name);
    const id = await storeSeenVersion(tx, skillId, snapshot, first_seen);
    return (await versionTexts(ofSkill, tx)).filter((version) => version.id === id);
  });
}

async function matchLoads(team: string, skill: string): Promise<void> {
  // Whole texts come first, so that a part of one finds it. Versions are numbered in the order of their first loads.
  const groups = await pg()<Group[]>`
    select array_agg(load.capture_id) as loads, min(timestamp) as first_seen,
      (array_agg(load.capture_id order by timestamp) filter (where kept))[1] as load_id,
      (array_agg(text_capture_id order by timestamp) filter (where kept))[1] as text_capture_id
    from skill_loads load
      left join skill_events event on event.capture_id = text_capture_id and event.skill = load.skill and text_hash is not null,
      lateral (select exists (select from capture_contents where capture_id = text_capture_id) as kept) content
    where unmatched and team = ${team} and load.skill = ${skill}
    group by text_hash, kind order by kind <> 'text', first_seen, text_hash limit ${TEXTS_AT_ONCE}`;
  for (const group of groups) {
    const seen = await readText(skill, group);
    const versions = seen ? await versionsWith(team, skill, seen, group.first_seen) : [];
    // Of versions that differ only in what the agent is not shown, a load counts for the newest that there was by then.
    await pg()`
      update skill_loads set unmatched = false, version_id = (
        select id from skill_versions where id = any(${versions.map(({ id }) => id)}::uuid[])
        order by created_at > timestamp, abs(extract(epoch from created_at - timestamp)) limit 1)
      where capture_id = any(${group.loads}::uuid[]) and skill = ${skill}`;
  }
}

async function recoverWhere(teams: SQL | undefined): Promise<void> {
  const waiting = await db()
    .selectDistinct({ team: skillLoads.team, skill: skillLoads.skill })
    .from(skillLoads)
    .where(and(sql`${skillLoads.unmatched}`, teams));
  for (const { team, skill } of waiting) await matchLoads(team, skill);
}

/** Finds the version of each new load in the actor's teams, and adds the texts that the library lacks. Safe to repeat. */
export function recoverSkills(actor: Actor): Promise<void> {
  return recoverWhere(readableTeams(actor, skillLoads.team));
}

/** Removes what the team's library has from captures whose content is gone. */
export async function sweepSeenSkills(team: string): Promise<void> {
  // A newer capture may have the text of a version whose older captures are gone.
  await recoverWhere(eq(skillLoads.team, team));
  await deleteUnseenVersions(team);
}
