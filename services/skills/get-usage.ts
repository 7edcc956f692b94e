import { and, eq, inArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { groupBy } from '@/core/group-by';
import { trafficName } from '@/core/skills/loads';
import { LOADS_EXAMINED, type LoadFigures, type SkillUsage } from '@/core/skills/usage';
import { db, pg } from '@/db/client';
import { costRollups } from '@/db/schema/cost-rollups';
import { teams } from '@/db/schema/teams';
import { readableTeams } from '@/services/authorize';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { allTime } from '@/services/captures/rollups/rollup-rows';
import { teamNamed } from '@/services/team-named';
import { listingFigures } from './usage/listing-figures';
import { latestOutcomes } from './usage/load-outcomes';

/** As many ids as fit in a search of the captures. */
const FAILURES_NAMED = 25;

/** The teams whose traffic counts, with their sessions analysed. */
export async function trafficTeams(actor: Actor, team?: string): Promise<string[]> {
  const scope = and(readableTeams(actor, teams.name), team ? eq(teams.name, await teamNamed(actor, team)) : undefined);
  const [rows] = await Promise.all([
    db().select({ name: teams.name }).from(teams).where(scope),
    refreshSessions(actor),
  ]);
  return rows.map(({ name }) => name);
}

type Spent = { skill: string | null; usd: number | null; tokens: number | null };

/** The money comes from the sums that Costs reads, so the two agree. */
async function loadedSkills(readable: string[], only: string | null): Promise<Map<string, LoadFigures>> {
  const counted = await pg()<{ skill: string; loads: number; last: Date }[]>`
    select skill, count(*)::int as loads, max(timestamp) as last from skill_loads
    where team = any(${readable}::text[]) ${only === null ? pg()`` : pg()`and skill = ${only}`} group by skill`;
  const [spent, outcomes] = await Promise.all([
    db().execute<Spent>(sql`
      select skill, case when sum(priced) > 0 then sum(cost_pico) / 1e12 end::float8 as usd,
        sum(input_tokens + output_tokens)::float8 as tokens
      from ${allTime(['skill'])} where traffic = 'real' and ${inArray(costRollups.team, readable)} group by skill`),
    latestOutcomes(
      readable,
      counted.map(({ skill }) => skill),
      LOADS_EXAMINED,
    ),
  ]);
  const bySkill = groupBy(outcomes, ({ skill }) => skill);
  return new Map(
    counted.map(({ skill, loads, last }) => {
      const examined = bySkill.get(skill) ?? [];
      const { usd = 0, tokens = 0 } = spent.find((row) => row.skill === skill) ?? {};
      const priced = (loads * examined.filter(({ cost_usd }) => cost_usd !== null).length) / examined.length;
      const atWork = examined.filter(({ calls }) => calls > 0);
      const failures = atWork.flatMap(({ failure }) => failure ?? []);
      const figures: LoadFigures = {
        loads,
        last_loaded_at: last.toISOString(),
        cost_usd: usd,
        tokens_per_load: tokens === null ? null : tokens / loads,
        cost_per_load_usd: usd !== null && priced > 0 && atWork.length > 0 ? usd / priced : null,
        examined: atWork.length,
        failed: failures.length,
        failing_captures: failures.slice(0, FAILURES_NAMED),
      };
      return [skill, figures];
    }),
  );
}

/**
 * Every skill that real traffic loads or lists, in the library or not: the most loaded first, then the costliest to list.
 * Skills go by name, since one team's skill may serve another's agents.
 */
export async function getSkillUsage(
  actor: Actor,
  { team, name }: { team?: string; name?: string } = {},
): Promise<SkillUsage[]> {
  const readable = await trafficTeams(actor, team);
  const only = name === undefined ? null : trafficName(name);
  const [loaded, listed] = await Promise.all([loadedSkills(readable, only), listingFigures(readable)]);
  return [...new Set([...loaded.keys(), ...listed.keys()])]
    .filter((skill) => only === null || skill === only)
    .map((skill) => ({ name: skill, loaded: loaded.get(skill) ?? null, listed: listed.get(skill) ?? null }))
    .sort(
      (a, b) => (b.loaded?.loads ?? 0) - (a.loaded?.loads ?? 0) || (b.listed?.tokens ?? 0) - (a.listed?.tokens ?? 0),
    );
}
