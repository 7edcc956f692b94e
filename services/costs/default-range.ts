import { min } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { DAY_MS } from '@/core/time/time';
import { presetStart } from '@/core/time/time-range';
import { db } from '@/db/client';
import { teams } from '@/db/schema/teams';
import { readableTeams } from '@/services/authorize';
import { getCosts } from './get-costs';

/**
 * The range that a page opens on: the last 30 days, or all time if those are empty. In the first 30 days of use it is
 * also all time while most captures are older, since those are a history that was just imported.
 */
export async function defaultRange(actor: Actor, tz: string): Promise<'30d' | 'all'> {
  const [recent, all, [first]] = await Promise.all([
    getCosts(actor, { from: presetStart('30d', tz, Date.now()), tz }),
    getCosts(actor, {}),
    db()
      .select({ began: min(teams.created_at) })
      .from(teams)
      .where(readableTeams(actor, teams.name)),
  ]);
  const isNew = Date.now() - Number(first?.began) < 30 * DAY_MS;
  const shown = recent.total.captures;
  return shown === 0 || (isNew && 2 * shown <= all.total.captures) ? 'all' : '30d';
}
