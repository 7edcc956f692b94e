import { and, eq, inArray, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { FROM_CAPTURES } from '@/core/benchmarks/from-captures/moment-benchmark';
import { LIMITS } from '@/core/limits';
import type { RunListing } from '@/core/runs/run';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/authorize';
import { newestListings } from './list-runs';
import { hasSkills } from './run-rows';
import { refreshRuns } from './store-summary';

type Skill = { team: string; name: string };

/** Without the fresh trials of comparisons and proposals, and the moments of a fix, which were picked for failing. */
function runsOf(actor: Actor, { team, name }: Skill): SQL | undefined {
  return and(
    readableTeams(actor, runs.team),
    eq(runs.team, team),
    inArray(runs.purpose, ['benchmark', 'baseline']),
    sql`${runs.variant} is distinct from ${FROM_CAPTURES}`,
    hasSkills({ name }),
  );
}

/** By version id, how many runs there are in all, less those that had their connectors taken away. */
export async function countSkillRuns(actor: Actor, skill: Skill): Promise<Map<string, number>> {
  const rows = await db().execute<{ id: string; runs: number }>(sql`
    select pinned->>'version_id' as id, count(*)::int as runs from ${runs}, jsonb_array_elements(${runs.skills}) as pinned
    where ${runsOf(actor, skill)} and ${runs.variant} is distinct from 'no connectors' group by 1`);
  return new Map(rows.map(({ id, runs }) => [id, runs]));
}

/** Newest first: the latest runs of each version of a skill. */
export async function listSkillRuns(actor: Actor, skill: Skill): Promise<RunListing[]> {
  const scope = runsOf(actor, skill);
  await refreshRuns(scope);
  const place = sql<number>`row_number() over (partition by ${runs.skills} order by ${runs.created_at} desc)`;
  const ranked = db()
    .select({ id: runs.id, place: place.as('place') })
    .from(runs)
    .where(scope)
    .as('ranked');
  // Each version's newest come first, so that a version with a daily schedule crowds out no other.
  const kept = db().select({ id: ranked.id }).from(ranked).orderBy(ranked.place).limit(LIMITS.pageSize);
  return newestListings(inArray(runs.id, kept), LIMITS.pageSize);
}
