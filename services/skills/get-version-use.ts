import { and, eq, inArray } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import type { Cause } from '@/core/failures/cause';
import { groupBy } from '@/core/group-by';
import { figuresOf, type VersionUse } from '@/core/sessions/version-use';
import { trafficName } from '@/core/skills/loads';
import { matchingVersions } from '@/core/skills/match-text';
import { LOADS_EXAMINED } from '@/core/skills/usage';
import { db, pg } from '@/db/client';
import { failureCauses } from '@/db/schema/failure-causes';
import { skills, skillVersions } from '@/db/schema/skills';
import { getSkill } from './get-skill';
import { trafficTeams } from './get-usage';
import { versionTexts } from './traffic-versions';
import { loadOutcomes } from './usage/load-outcomes';

/** Those that were loaded last. Two that are being compared come on top of them. */
const MOST_VERSIONS = 20;

export interface SkillUse {
  /** Newest first, and then the loads of no known version. */
  versions: VersionUse[];
  /** By the id of each failure group that they name. */
  causes: Record<string, Cause>;
}

/** The skill's number for each of these versions. Those of other teams' libraries count as the one with their text. */
async function versionNumbers(
  team: string,
  name: string,
  ids: string[],
): Promise<Map<string | null, number | undefined>> {
  const own = await versionTexts(and(eq(skills.team, team), eq(skills.name, name)));
  const foreign = await versionTexts(
    inArray(
      skillVersions.id,
      ids.filter((id) => own.every((version) => version.id !== id)),
    ),
  );
  return new Map([
    ...own.map(({ id, version }) => [id, version] as const),
    ...foreign.map(
      ({ id, text }) => [id, matchingVersions(own, { text: text.trim(), whole: true }).at(-1)?.version] as const,
    ),
  ]);
}

/** What came of each version of a skill in the traffic of every team that the actor may read. */
export async function getVersionUse(
  actor: Actor,
  wanted: { name: string; team?: string },
  compared: number[] = [],
): Promise<SkillUse> {
  const [{ name, team }, teams] = await Promise.all([getSkill(actor, wanted.name, wanted.team), trafficTeams(actor)]);
  const ofSkill = pg()`skill = ${trafficName(name)} and team = any(${teams}::text[])`;
  const counted = await pg()<{ version_id: string | null; loads: number; last: Date }[]>`
    select version_id, count(*)::int as loads, max(timestamp) as last from skill_loads where ${ofSkill}
    group by version_id order by last desc`;
  const numbers = await versionNumbers(
    team,
    name,
    counted.flatMap(({ version_id }) => version_id ?? []),
  );
  const groups = [...groupBy(counted, ({ version_id }) => numbers.get(version_id) ?? null)].filter(
    ([version], index) => index < MOST_VERSIONS || version === null || compared.includes(version),
  );
  const versions: VersionUse[] = [];
  for (const [version, rows] of groups.sort(([a], [b]) => (b ?? 0) - (a ?? 0))) {
    const ids = rows.flatMap(({ version_id }) => version_id ?? []);
    const outcomes = await loadOutcomes(pg()`
      select * from skill_loads where ${ofSkill}
        and (version_id = any(${ids}::uuid[]) ${version === null ? pg()`or version_id is null` : pg()``})
      order by timestamp desc limit ${LOADS_EXAMINED}`);
    const last_loaded_at = new Date(Math.max(...rows.map(({ last }) => +last))).toISOString();
    versions.push({ version, loads: sum(rows.map(({ loads }) => loads)), last_loaded_at, ...figuresOf(outcomes) });
  }
  const named = versions.flatMap(({ causes }) => causes.map((cause) => cause.id));
  const causes = await db().select().from(failureCauses).where(inArray(failureCauses.id, named));
  return { versions, causes: Object.fromEntries(causes.map((cause) => [cause.id, cause])) };
}
