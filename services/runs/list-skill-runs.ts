import { and, desc, eq, inArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { LIMITS } from '@/core/limits';
import type { RunListing } from '@/core/runs/run';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/authorize';
import { storedListing } from './list-runs';
import { RUN_COLUMNS } from './run-rows';
import { refreshRuns } from './store-summary';

/** Newest first: the runs of any version of a skill, without the fresh trials of comparisons and proposals. */
export async function listSkillRuns(
  actor: Actor,
  { team, name }: { team: string; name: string },
): Promise<RunListing[]> {
  const scope = and(
    readableTeams(actor, runs.team),
    eq(runs.team, team),
    inArray(runs.purpose, ['benchmark', 'baseline']),
    sql`${runs.skills} @> jsonb_build_array(jsonb_build_object('name', ${name}::text))`,
  );
  await refreshRuns(scope);
  const place = sql<number>`row_number() over (partition by ${runs.skills} order by ${runs.created_at} desc)`;
  const ranked = db()
    .select({ id: runs.id, place: place.as('place') })
    .from(runs)
    .where(scope)
    .as('ranked');
  // Each version's newest come first, so that a version with a daily schedule crowds out no other.
  const kept = db().select({ id: ranked.id }).from(ranked).orderBy(ranked.place).limit(LIMITS.pageSize);
  const rows = await db()
    .select(RUN_COLUMNS)
    .from(runs)
    .where(inArray(runs.id, kept))
    .orderBy(desc(runs.created_at), desc(runs.name));
  return rows.map(storedListing);
}
