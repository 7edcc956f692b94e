import type { Actor } from '@/core/access/actor';
import type { Facet } from '@/core/captures/counts';
import type { Point } from '@/core/captures/histogram';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import type { Filters } from '@/services/captures/query/conditions';
import { type Slice, timeOrder } from '@/services/captures/query/cursor';
import { narrowCaptures } from '@/services/captures/query/narrow-captures';

export type Match = Point & Record<Facet, string | null>;

/** The newest or the oldest matches, each as a count of one. */
export async function firstMatches(actor: Actor, filters: Filters, slice: Slice): Promise<Match[]> {
  const { timestamp, team, model, project, user, origin, failure_kind } = captures;
  const rows = await db()
    .select({ timestamp, team, model, project, user, origin, failure_kind })
    .from(captures)
    .where(await narrowCaptures(actor, filters, slice))
    .orderBy(timeOrder(slice.direction))
    .limit(slice.limit);
  return rows.map((row) => ({ ...row, time: +row.timestamp, captures: 1, failing: Number(row.failure_kind !== null) }));
}
