import { sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { db } from '@/db/client';
import { costRollups } from '@/db/schema/cost-rollups';
import { readableTeams } from '@/services/authorize';
import { allTime } from './rollups/rollup-rows';

export interface CaptureFacets {
  teams: string[];
  models: string[];
  projects: string[];
}

/** The values that the filters can take, in the teams that the actor may read. */
export async function captureFacets(actor: Actor): Promise<CaptureFacets> {
  const rows = await db().execute<Record<'team' | 'model' | 'project', string | null>>(sql`
    select distinct team, model, project from ${allTime(['project'])}
    where ${readableTeams(actor, costRollups.team)}`);
  const valuesOf = (key: 'team' | 'model' | 'project'): string[] =>
    [...new Set(rows.flatMap((row) => row[key] ?? []))].sort();
  return { teams: valuesOf('team'), models: valuesOf('model'), projects: valuesOf('project') };
}
