import { and, count, desc, eq, inArray, isNotNull, max, min, or, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { captureFiltersSchema } from '@/core/captures/filters';
import type { FailureGroup } from '@/core/failures/cause';
import { type Trend, trendOf } from '@/core/failures/trend';
import { groupBy } from '@/core/group-by';
import { pageLimit } from '@/core/input-fields';
import type { Page } from '@/core/page';
import { trafficName } from '@/core/skills/loads';
import { db, pg } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { failureCauses } from '@/db/schema/failure-causes';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { captureConditions } from '@/services/captures/query/conditions';
import { usdOrNull } from '@/services/captures/query/summary';
import { allTime } from '@/services/captures/rollups/rollup-rows';
import { IS_REAL } from '@/services/captures/rollups/rollups';
import { parseTeamInput } from '@/services/team-named';
import { dailyTraffic } from './daily-traffic';

export const failureQuerySchema = captureFiltersSchema
  .pick({
    team: true,
    model: true,
    project: true,
    user: true,
    origin: true,
    traffic: true,
    routine: true,
    from: true,
    to: true,
    tz: true,
    cause: true,
    run: true,
  })
  .extend({
    skill: z.string().optional().describe('What went wrong while it was at work'),
    sort: z
      .enum(['sessions', 'count', 'cost'])
      .default('sessions')
      .describe('What ranks first: the sessions and people affected, the captures, or their cost'),
    limit: pageLimit.default(100),
    cursor: z
      .string()
      .regex(/^\d{1,9}$/, 'expected the next_cursor of an earlier answer')
      .default('0'),
  });

export type FailureQuery = z.input<typeof failureQuerySchema>;

/** A routine cause names no skill, so its captures go by the skill that was at work. */
async function skillCondition(skill: string, routine: boolean | undefined): Promise<SQL | undefined> {
  const name = trafficName(skill);
  const metRoutine = sql`${failureCauses.routine} and ${failureCauses.team} in (
    select team from ${allTime(['skill'])} where cost_rollups.skill = ${name} and cost_rollups.routine)`;
  const causes = await db()
    .select({ id: failureCauses.id, routine: failureCauses.routine })
    .from(failureCauses)
    .where(or(inArray(failureCauses.skill, [skill, name]), routine === false ? undefined : metRoutine));
  // The index of causes lacks the skill, so asking for it has each of these causes' captures read.
  const atWork = or(eq(captures.routine, false), eq(captures.active_skill, name));
  return and(
    sql`${captures.cause_id} = any(${sql.param(causes.map(({ id }) => id))}::uuid[])`,
    causes.some((cause) => cause.routine) ? atWork : undefined,
  );
}

/** Each group's trend over all time. One that was last met in a trial has none, since a benchmark runs only when asked. */
async function trendsOf(groups: { id: string; team: string }[]): Promise<(Trend | null)[]> {
  const [rows, trafficOf] = await Promise.all([
    pg()<{ id: string; day: number; sessions: number }[]>`
      select wanted as id, day, sessions from unnest(${groups.map(({ id }) => id)}::uuid[]) as wanted,
        lateral (select ${pg().unsafe(IS_REAL)} as is_real from captures where cause_id = wanted
          order by timestamp desc limit 1) as newest,
        lateral (select day, count(*)::int as sessions from (
          select distinct floor(date_part('epoch', timestamp) / 86400)::int as day, session from captures where cause_id = wanted
        ) as met group by day) as days
      where is_real`,
    dailyTraffic(groups.map(({ team }) => team)),
  ]);
  const byGroup = groupBy(rows, ({ id }) => id);
  return groups.map(({ id, team }) => {
    const days = byGroup.get(id) ?? [];
    return trendOf(new Map(days.map(({ day, sessions }) => [day, sessions])), trafficOf(team));
  });
}

/** Failing captures by cause, the worst first. By team and time it reads one index, which holds no passing capture. */
export async function pageFailureGroups(
  actor: Actor,
  query: FailureQuery = {},
): Promise<Page<FailureGroup> & { total: number }> {
  const { sort, limit, cursor, skill, routine, ...filters } = await parseTeamInput(actor, failureQuerySchema, query);
  const [conditions] = await Promise.all([captureConditions(actor, filters), refreshSessions(actor)]);
  const ofSkill = skill ? await skillCondition(skill, routine) : undefined;
  const wasted = sql<string | null>`sum(${captures.cost_pico})`;
  // Bytes sort much faster than a language's collation does.
  const sessions = sql`count(distinct ${captures.session} collate "C")`.mapWith(Number);
  const people = sql`count(distinct ${captures.user} collate "C")`.mapWith(Number);
  const [byCount, byCost] = [desc(count()), sql`${wasted} desc nulls last`];
  const ranks = {
    sessions: [desc(sessions), desc(people), byCount, byCost],
    count: [byCount, byCost],
    cost: [byCost, byCount],
  };
  const groups = await db()
    .select({
      cause: sql<
        typeof failureCauses.$inferSelect
      >`(select to_json(failure_causes) from failure_causes where failure_causes.id = cause_id)`,
      routine: sql<boolean>`bool_and(${captures.routine})`,
      captures: count(),
      sessions,
      people,
      wasted,
      total: sql`count(*) over ()`.mapWith(Number),
      first: min(captures.timestamp),
      last: max(captures.timestamp),
    })
    .from(captures)
    .where(
      and(
        isNotNull(captures.cause_id),
        conditions,
        routine === undefined ? undefined : eq(captures.routine, routine),
        ofSkill,
      ),
    )
    .groupBy(captures.cause_id)
    .orderBy(...ranks[sort], captures.cause_id)
    .limit(limit)
    .offset(Number(cursor));
  const trends = await trendsOf(groups.map(({ cause }) => cause));
  const items = groups.map(({ cause, wasted, total: _, first, last, ...counts }, at) => ({
    ...cause,
    ...counts,
    trend: trends[at] ?? null,
    wasted_usd: usdOrNull(wasted === null ? null : BigInt(wasted)),
    first_seen: (first as Date).toISOString(),
    last_seen: (last as Date).toISOString(),
  }));
  const [total, end] = [groups[0]?.total ?? 0, Number(cursor) + limit];
  return { items, next_cursor: end < total ? String(end) : null, total };
}

/** The worst few. With `{ team, skill, routine: false }`, those that a skill is answerable for. */
export async function listFailureGroups(actor: Actor, query: FailureQuery = {}): Promise<FailureGroup[]> {
  return (await pageFailureGroups(actor, query)).items;
}
