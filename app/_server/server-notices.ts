import { settingsMistake } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';

/** What stands above every page until somebody deals with it. */
export interface ServerNotices {
  /** The cause may quote the file, so it is null for all but a server admin. */
  settings?: { cause: string | null };
}

export async function serverNotices(actor: Actor | null): Promise<ServerNotices> {
  if (!actor) return {};
  const mistake = settingsMistake();
  return { ...(mistake !== null && { settings: { cause: actor.admin ? mistake : null } }) };
}
