import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { db } from '@/db/client';
import { teams } from '@/db/schema/teams';
import { authorize } from '@/services/access/authorize';
import { ensureTeam } from '@/services/access/teams';
import type { Team } from './list-teams';

/** Chooses whether the team's captures keep their content from now on. What is stored already stays as it is. */
export async function setKeepContent(actor: Actor, name: string, keep_content: boolean): Promise<Team> {
  authorize(actor, 'administer', name);
  await ensureTeam(name);
  await db().update(teams).set({ keep_content }).where(eq(teams.name, name));
  return { name, keep_content };
}
