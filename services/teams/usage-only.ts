import type { Actor } from '@/core/access/actor';
import { pg } from '@/db/client';
import { may } from '@/services/authorize';

/** Of the teams that the actor may send captures to, those whose content must not be kept or sent. */
export async function usageOnlyTeams(actor: Actor): Promise<string[]> {
  const found = await pg()<{ name: string }[]>`select name from teams where not keep_content order by name`;
  return found.map(({ name }) => name).filter((team) => may(actor, 'ingest', team));
}

export async function keepsUsageOnly(team: string): Promise<boolean> {
  return (await pg()`select from teams where name = ${team} and not keep_content`).length > 0;
}
