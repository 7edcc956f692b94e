import type { Actor } from '@/core/access/actor';
import { may, type Permission } from '@/services/authorize';
import { listTeams } from './list-teams';

/** The names of the teams in which the actor has a permission, with its own team first. */
export async function teamsAllowing(actor: Actor, permission: Permission): Promise<string[]> {
  const names = new Set([actor.team, ...(await listTeams(actor)).map(({ name }) => name)]);
  return [...names].filter((name) => may(actor, permission, name));
}

export function administeredTeams(actor: Actor): Promise<string[]> {
  return teamsAllowing(actor, 'administer');
}
