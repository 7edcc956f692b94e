import { settingsMistake } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import { describePaused } from '@/core/backup/paused-work';
import { countPaused } from '@/services/backup/paused-work';
import { listStops } from '@/services/budgets/stopping-budgets';

/** What stands above every page until somebody deals with it. */
export interface ServerNotices {
  /** The cause may quote the file, so it is null for all but a server admin. */
  settings?: { cause: string | null };
  paused?: { work: string; mayResume: boolean };
  /** The teams that are past a stopping budget. */
  stopped?: string[];
}

export async function serverNotices(actor: Actor | null): Promise<ServerNotices> {
  if (!actor) return {};
  const mistake = settingsMistake();
  const work = describePaused(await countPaused(actor));
  const mayResume = work !== '' && describePaused(await countPaused(actor, 'change')) !== '';
  const stopped = (await listStops(actor)).map(({ team }) => team);
  return {
    ...(stopped.length > 0 && { stopped }),
    ...(mistake !== null && { settings: { cause: actor.admin ? mistake : null } }),
    ...(work !== '' && { paused: { work, mayResume } }),
  };
}
