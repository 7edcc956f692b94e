import { and, desc, eq, inArray, isNull, or, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { compareLoading, type ServerLoading } from '@/core/comparisons/connector-loading';
import { LOADS } from '@/core/connectors/connector';
import { groupBy } from '@/core/group-by';
import { loadLabel } from '@/core/runs/run-variants';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { readableTeams } from '@/services/authorize';
import { newestListings } from '@/services/runs/list-runs';
import { refreshRuns } from '@/services/runs/store-summary';

/** Of each set of connectors, so that a benchmark on a schedule does not push the others out. */
const NEWEST_GROUPS = 5;

/** For each server, the newest finished runs that compared ways of loading it. Newest first. */
export async function listLoading(actor: Actor): Promise<ServerLoading[]> {
  const readable = and(readableTeams(actor, runs.team), eq(runs.purpose, 'benchmark'));
  const isSibling = inArray(runs.variant, LOADS.map(loadLabel));
  const place = sql<number>`row_number() over (partition by ${runs.connector_loads} order by ${desc(runs.created_at)})`;
  const siblings = db()
    .select({ group_id: runs.group_id, place: place.as('place') })
    .from(runs)
    .where(and(readable, isSibling, eq(runs.status, 'complete')))
    .as('siblings');
  const groups = await db()
    .selectDistinct({ id: siblings.group_id })
    .from(siblings)
    .where(sql`place <= ${NEWEST_GROUPS}`);
  const ids = groups.flatMap(({ id }) => id ?? []);
  if (ids.length === 0) return [];
  const members = and(readable, inArray(runs.group_id, ids), or(isSibling, isNull(runs.variant)));
  await refreshRuns(members);
  const listings = await newestListings(members, ids.length * (LOADS.length + 1));

  const covered = new Set<string>();
  return [...groupBy(listings, ({ group_id }) => group_id).values()].flatMap((group) => {
    const comparison = compareLoading(group);
    const main = group.find(({ variant }) => variant === null);
    if (!main || !comparison?.rows.every(({ status }) => status === 'complete')) return [];
    const servers = comparison.connectors.filter((name) => !covered.has(name));
    for (const name of servers) covered.add(name);
    const { id, name, created_at } = main;
    return servers.length === 0 ? [] : { ...comparison, servers, run: { id, name, created_at } };
  });
}
