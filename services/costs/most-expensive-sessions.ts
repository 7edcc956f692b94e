import { and, desc, eq, gte, lt, type SQL, sql } from 'drizzle-orm';
import type { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import type { CostFilters } from '@/core/captures/filters';
import { costFiltersSchema } from '@/core/captures/filters';
import { capturesBehind } from '@/core/costs/captures-behind';
import type { SessionCost } from '@/core/costs/views';
import { pageLimit } from '@/core/input-fields';
import { storableLabel } from '@/core/label';
import { toUsd } from '@/core/prices/money';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { sessionCosts } from '@/db/schema/session-costs';
import { readableTeams } from '@/services/authorize';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { captureConditions } from '@/services/captures/query/conditions';
import { MEASURES } from '@/services/captures/rollups/rollups';
import { sessionTitles } from '@/services/captures/session-captures';
import { parseTeamInput } from '@/services/team-named';
import { resolveRange } from '@/services/time-range';
import { explainSession } from './explain-session';
import { sumCosts, sumOf } from './sum-costs';

export const expensiveQuerySchema = costFiltersSchema.extend({
  limit: pageLimit.default(10),
});

/** How many candidate sessions each attempt sums under the filters, as multiples of the limit. */
const TRIES = [3, 30];
const FEW_CAPTURES = 30_000;
/** Explaining a session reads all of its calls. */
const MOST_EXPLAINED = 20;

type Sums = Omit<SessionCost, 'title' | 'cost_usd' | 'started_at' | 'why'> & { pico: string; started: number };

function addUp(wanted: SQL | undefined, limit: number, among?: { team: string; session: string }[]): Promise<Sums[]> {
  const sums = sql`select team, session, count(*)::int as captures, sum(${sql.raw(MEASURES.unpriced)})::int as unpriced,
    sum(cost_pico) as pico, (extract(epoch from min(timestamp)) * 1000)::float8 as started from ${captures} where ${wanted}`;
  const groups = among
    ? sql`select sums.* from json_to_recordset(${JSON.stringify(among)}::text::json) as among(team text, session text),
        lateral (${sums} and session = among.session and team = among.team group by team, session) as sums`
    : sql`${sums} group by team, session`;
  return db().execute<Sums>(
    sql`select * from (${groups}) as _ where pico > 0 order by pico desc, team, session limit ${limit}`,
  );
}

/** Whether the filters that have an index leave so few captures that adding them all up is quicker than another try. */
async function leavesFew(actor: Actor, { team, model, project, user, from, to, tz }: CostFilters): Promise<boolean> {
  const [sums = []] = await sumCosts(actor, { team, model, project, user, from, to, tz }, [[]]);
  return sumOf(sums, 'captures') < FEW_CAPTURES;
}

/**
 * Takes the sessions with the highest total cost as candidates, and sums their captures that match the filters. A
 * filtered cost is at most the total, so the result is final if its last row exceeds the total of the first session
 * that was not a candidate. If no attempt gets there, every matching capture is summed.
 */
async function findMostExpensive(actor: Actor, filters: CostFilters, limit: number): Promise<Sums[]> {
  const wanted = await captureConditions(actor, capturesBehind(filters));
  const { from, to } = await resolveRange(filters);
  const { team, session, cost_pico, earliest, latest } = sessionCosts;
  const inScope = and(
    readableTeams(actor, team),
    filters.team ? eq(team, storableLabel(filters.team)) : undefined,
    from && gte(latest, from),
    to && lt(earliest, to),
  );
  for (const times of TRIES) {
    const candidates = await db()
      .select({ team, session, cost_pico })
      .from(sessionCosts)
      .where(inScope)
      .orderBy(desc(cost_pico))
      .limit(times * limit + 1);
    const [rows, next] = [await addUp(wanted, limit, candidates), candidates[times * limit]];
    if (!next || BigInt(rows[limit - 1]?.pico ?? 0) > BigInt(next.cost_pico)) return rows;
    if (await leavesFew(actor, filters)) break;
  }
  return addUp(wanted, limit);
}

/** Each session counts only those of its captures that the filters keep. */
export async function mostExpensiveSessions(
  actor: Actor,
  query: z.input<typeof expensiveQuerySchema>,
): Promise<{ items: SessionCost[] }> {
  const { limit, ...filters } = await parseTeamInput(actor, expensiveQuerySchema, query);
  const items: SessionCost[] = [];
  await refreshSessions(actor);
  const found = await findMostExpensive(actor, filters, limit);
  const titles = await sessionTitles(found);
  for (const [at, { pico, started, ...row }] of found.entries()) {
    const why = items.length < MOST_EXPLAINED ? (await explainSession(actor, row)).summary : null;
    const figures = { cost_usd: toUsd(BigInt(pico)), started_at: new Date(started).toISOString() };
    items.push({ ...row, title: titles[at] ?? null, ...figures, why });
  }
  return { items };
}
