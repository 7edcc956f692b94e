import { and, count, desc, isNotNull, max, min, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { captureFiltersSchema } from '@/core/captures/filters';
import type { FailureGroup } from '@/core/failures/cause';
import { pageLimit } from '@/core/input-fields';
import type { Page } from '@/core/page';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import type { failureCauses } from '@/db/schema/failure-causes';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { captureConditions } from '@/services/captures/query/conditions';
import { usdOrNull } from '@/services/captures/query/summary';
import { parseTeamInput } from '@/services/team-named';

export const failureQuerySchema = captureFiltersSchema
  .pick({
    team: true,
    model: true,
    project: true,
    origin: true,
    traffic: true,
    from: true,
    to: true,
    tz: true,
    cause: true,
    run: true,
  })
  .extend({
    sort: z.enum(['count', 'cost']).default('count').describe('What ranks first; the other breaks ties'),
    limit: pageLimit.default(100),
    cursor: z
      .string()
      .regex(/^\d{1,9}$/, 'expected the next_cursor of an earlier answer')
      .default('0'),
  });

export type FailureQuery = z.input<typeof failureQuerySchema>;

/** Failing captures by cause, the worst first. By team and time it reads one index, which holds no passing capture. */
export async function pageFailureGroups(
  actor: Actor,
  query: FailureQuery = {},
): Promise<Page<FailureGroup> & { total: number }> {
  const { sort, limit, cursor, ...filters } = await parseTeamInput(actor, failureQuerySchema, query);
  const [conditions] = await Promise.all([captureConditions(actor, filters), refreshSessions(actor)]);
  const wasted = sql<string | null>`sum(${captures.cost_pico})`;
  const ranks = [desc(count()), sql`${wasted} desc nulls last`];
  const groups = await db()
    .select({
      cause: sql<
        typeof failureCauses.$inferSelect
      >`(select to_json(failure_causes) from failure_causes where failure_causes.id = cause_id)`,
      captures: count(),
      wasted,
      total: sql`count(*) over ()`.mapWith(Number),
      first: min(captures.timestamp),
      last: max(captures.timestamp),
    })
    .from(captures)
    .where(and(isNotNull(captures.cause_id), conditions))
    .groupBy(captures.cause_id)
    .orderBy(...(sort === 'cost' ? ranks.reverse() : ranks), captures.cause_id)
    .limit(limit)
    .offset(Number(cursor));
  const items = groups.map((group) => ({
    ...group.cause,
    captures: group.captures,
    wasted_usd: usdOrNull(group.wasted === null ? null : BigInt(group.wasted)),
    first_seen: (group.first as Date).toISOString(),
    last_seen: (group.last as Date).toISOString(),
  }));
  const [total, end] = [groups[0]?.total ?? 0, Number(cursor) + limit];
  return { items, next_cursor: end < total ? String(end) : null, total };
}

/** The worst few. */
export async function listFailureGroups(actor: Actor, query: FailureQuery = {}): Promise<FailureGroup[]> {
  return (await pageFailureGroups(actor, query)).items;
}
