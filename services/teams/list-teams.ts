import type { Actor } from '@/core/access/actor';
import { db } from '@/db/client';
import { teams } from '@/db/schema/teams';
import { readableTeams } from '@/services/authorize';

export interface Team {
  name: string;
  keep_content: boolean;
}

export function listTeams(actor: Actor): Promise<Team[]> {
  return db()
    .select({ name: teams.name, keep_content: teams.keep_content })
    .from(teams)
    .where(readableTeams(actor, teams.name))
    .orderBy(teams.name);
}
