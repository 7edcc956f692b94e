import { isAbsolute } from 'node:path';
import { and, eq, exists, isNotNull, ne, notExists, or, sql } from 'drizzle-orm';
import { isWithin } from '@/adapters/files/containment';
import { filesOfSkill, placeInWorkspace, realPlace } from '@/adapters/files/file-owners';
import type { LocatedSkill } from '@/adapters/files/skill-folder';
import { writeSkill } from '@/adapters/files/write-skill';
import { type Actor, DEFAULT_TEAM } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { changesSettings } from '@/core/proposals/check-candidate';
import { changedFiles } from '@/core/skills/changed-files';
import { trafficName } from '@/core/skills/loads';
import type { SkillVersion } from '@/core/skills/skill';
import { SKILL_FILE, skillRoot } from '@/core/skills/skill-file';
import { db, type Transaction } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { skillLoads } from '@/db/schema/skill-loads';
import { skills, skillVersions } from '@/db/schema/skills';
import { teams } from '@/db/schema/teams';
import { assertNotShared, assertOpenTo } from '@/services/access/ownership';
import { assertMaySteer } from '@/services/access/unowned-benchmarks';
import { recordSkillVersion } from './record-version';

/** The teams that keep a skill in any of these files. `default` is given every file unasked, so it must have run it. */
async function teamsKeeping(files: string[]): Promise<string[]> {
  const usesIt = sql`${runs.skills} @> jsonb_build_array(jsonb_build_object('name', ${skills.name}))`;
  const hasRun = exists(
    db()
      .select()
      .from(runs)
      .where(and(eq(runs.team, skills.team), usesIt)),
  );
  const kept = await db()
    .select({ team: skills.team, path: skills.path })
    .from(skills)
    .where(and(isNotNull(skills.path), or(ne(skills.team, DEFAULT_TEAM), hasRun)));
  const places = await Promise.all(files.map(realPlace));
  const found = kept.map(async ({ team, path }) => {
    const root = skillRoot(await realPlace(path ?? ''));
    return places.some((place) => isWithin(place, root)) ? team : [];
  });
  return (await Promise.all(found)).flat();
}

/** The teams whose agents load a skill of this name, unless they keep one of their own. */
async function teamsLoading(name: string): Promise<string[]> {
  const loads = and(eq(skillLoads.team, teams.name), eq(skillLoads.skill, trafficName(name)));
  const hasFolder = sql`exists (select from skill_versions where skill_id = ${skills.id} and not seen_in_traffic and version is not null)`;
  const own = and(eq(skills.team, teams.name), eq(skills.name, name), ne(skills.team, DEFAULT_TEAM), hasFolder);
  const rows = await db()
    .select({ name: teams.name })
    .from(teams)
    .where(and(exists(db().select().from(skillLoads).where(loads)), notExists(db().select().from(skills).where(own))));
  return rows.map((row) => row.name);
}

/** Whether a version was ever read from this machine's files or their repository. */
export async function wasOnDisk({ id }: SkillVersion): Promise<boolean> {
  return (await db().$count(skillVersions, and(eq(skillVersions.id, id), eq(skillVersions.from_disk, true)))) > 0;
}

/** Scripts, and frontmatter such as `hooks`, can be run, so they are restored only as this disk has had them before. */
async function assertNothingToRun(checkout: LocatedSkill, next: SkillVersion): Promise<void> {
  const isTextOnly =
    changedFiles(checkout.snapshot, next).every(({ path }) => path === SKILL_FILE) &&
    !changesSettings({ before: checkout.snapshot.text, after: next.text });
  if (isTextOnly || (await wasOnDisk(next))) return;
  throw new SkillgaugeError(
    'forbidden',
    `This version of "${next.name}" never was on this machine's disk, and changes more than the description and the ` +
      'instructions. Bring it in through your repository.',
  );
}

/** `assertContent` throws if what would be written may not be, whoever owns the files. */
export async function assertRewritable(
  actor: Actor,
  checkout: LocatedSkill,
  next: SkillVersion,
  assertContent: () => Promise<void> = () => assertNothingToRun(checkout, next),
): Promise<void> {
  if (actor.kind !== 'local' && isAbsolute(await placeInWorkspace(checkout.path))) {
    throw new SkillgaugeError(
      'forbidden',
      `The skill "${next.name}" lies outside the workspace, where the dashboard and the API write nothing. ` +
        'Change it on its machine, as with "skillgauge approve".',
    );
  }
  const files = filesOfSkill(checkout.path, changedFiles(checkout.snapshot, next));
  await assertOpenTo(actor, next.team, files);
  await assertContent();
  const reliant = [...(await teamsKeeping(files)), ...(await teamsLoading(next.name))];
  const whole = skillRoot(checkout.path);
  await assertNotShared(actor, next.team, whole, reliant);
  await assertMaySteer(actor, next.team, checkout.path, whole);
}

/**
 * The one way in which an approval or a restore makes a version current, on disk too where there is a checkout. The
 * files are written last in the transaction that `record`s the decision, so one that cannot be recorded changes none.
 * The caller has checked `assertRewritable`.
 */
export async function makeCurrent(
  actor: Actor,
  checkout: LocatedSkill | null,
  next: SkillVersion,
  record: (tx: Transaction, version: number | null) => Promise<unknown>,
): Promise<void> {
  await recordSkillVersion(actor, next, {
    team: next.team,
    path: checkout?.path,
    current: true,
    async alongside(tx, version) {
      await record(tx, version);
      if (checkout) await writeSkill(checkout, next);
    },
  });
}
