import { and, eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { trafficName } from '@/core/skills/loads';
import type { SkillUsage } from '@/core/skills/usage';
import { db } from '@/db/client';
import { teams } from '@/db/schema/teams';
import { readableTeams } from '@/services/authorize';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { teamNamed } from '@/services/team-named';
import { listingFigures } from './usage/listing-figures';
import { loadFigures } from './usage/load-figures';

/**
 * Every skill that real traffic loads or lists, in the library or not: the most loaded first, then the costliest to list.
 * Skills go by name, since one team's skill may serve another's agents.
 */
export async function getSkillUsage(
  actor: Actor,
  { team, name }: { team?: string; name?: string } = {},
): Promise<SkillUsage[]> {
  const scope = and(readableTeams(actor, teams.name), team ? eq(teams.name, await teamNamed(actor, team)) : undefined);
  const [rows] = await Promise.all([
    db().select({ name: teams.name }).from(teams).where(scope),
    refreshSessions(actor),
  ]);
  const readable = rows.map((row) => row.name);
  const only = name === undefined ? null : trafficName(name);
  const [loaded, listed] = await Promise.all([loadFigures(readable, only), listingFigures(readable)]);
  return [...new Set([...loaded.keys(), ...listed.keys()])]
    .filter((skill) => only === null || skill === only)
    .map((skill) => ({ name: skill, loaded: loaded.get(skill) ?? null, listed: listed.get(skill) ?? null }))
    .sort(
      (a, b) => (b.loaded?.loads ?? 0) - (a.loaded?.loads ?? 0) || (b.listed?.tokens ?? 0) - (a.listed?.tokens ?? 0),
    );
}
