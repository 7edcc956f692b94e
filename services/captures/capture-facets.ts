import { and, gt } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { db } from '@/db/client';
import { costRollups } from '@/db/schema/cost-rollups';
import { readableTeams } from '@/services/access/authorize';

export interface CaptureFacets {
  teams: string[];
  models: string[];
  projects: string[];
}

/** The values that the filters can take, in the teams that the actor may read. */
export async function captureFacets(actor: Actor): Promise<CaptureFacets> {
  const rows = await db()
    .selectDistinct({ team: costRollups.team, model: costRollups.model, project: costRollups.project })
    .from(costRollups)
    .where(and(readableTeams(actor, costRollups.team), gt(costRollups.captures, 0)));
  const valuesOf = (key: 'team' | 'model' | 'project'): string[] =>
    [...new Set(rows.flatMap((row) => row[key] ?? []))].sort();
  return { teams: valuesOf('team'), models: valuesOf('model'), projects: valuesOf('project') };
}
