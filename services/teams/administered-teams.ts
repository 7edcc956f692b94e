import type { Actor } from '@/core/access/actor';
import { may } from '@/services/authorize';
import { listTeams } from './list-teams';

/** Their names, with the actor's own team first. */
export async function administeredTeams(actor: Actor): Promise<string[]> {
  const names = new Set([actor.team, ...(await listTeams(actor)).map(({ name }) => name)]);
  return [...names].filter((name) => may(actor, 'administer', name));
}
