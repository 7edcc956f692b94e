import { and, count, desc, inArray, type SQL, sql, sum } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import {
  type SESSION_SORTS,
  type SessionFilters,
  type SessionListQuery,
  sessionFiltersSchema,
  sessionListSchema,
} from '@/core/sessions/queries';
import { SIGNAL_KINDS, type SignalKind } from '@/core/sessions/session';
import type { SessionList, SessionStats, SessionSummary, Totals } from '@/core/sessions/views';
import { db } from '@/db/client';
import { costRollups } from '@/db/schema/cost-rollups';
import { type SessionRow, sessions, signals, type TurnRow } from '@/db/schema/sessions';
import { readableTeams } from '@/services/authorize';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { usdOrNull } from '@/services/captures/query/summary';
import { allTime } from '@/services/captures/rollups/rollup-rows';
import { sessionTitles } from '@/services/captures/session-captures';
import { parseTeamInput } from '@/services/team-named';
import { type Searches, sessionConditions, signalCondition } from './session-conditions';

const HAS_SIGNALS = sql`${sessions.signals} <> '{}'`;
const SIGNAL_COUNTS = SIGNAL_KINDS.map((kind) => sql`coalesce((${sessions.signals}->>${kind}::text)::int, 0)`);
const SIGNAL_TOTAL = sql`case when ${HAS_SIGNALS} then ${sql.join(SIGNAL_COUNTS, sql` + `)} else 0 end`;

const ORDERS: Record<(typeof SESSION_SORTS)[number], SQL[]> = {
  time: [],
  cost: [sql`${sessions.cost_pico} desc nulls last`],
  turns: [desc(sessions.turns)],
  signals: [desc(SIGNAL_TOTAL)],
};

export function totalsOf(row: SessionRow | TurnRow): Totals {
  const { calls, input_tokens, output_tokens, unpriced, skills } = row;
  const times = { started_at: row.started_at.toISOString(), ended_at: row.ended_at.toISOString() };
  return { ...times, calls, input_tokens, output_tokens, cost_usd: usdOrNull(row.cost_pico), unpriced, skills };
}

/** It does not check access. Titles are looked up only for the rows that are kept. */
export async function sessionSummaries(
  where: SQL | undefined,
  order: SQL[],
  limit: number,
  offset: number,
): Promise<SessionSummary[]> {
  const rows = await db()
    .select()
    .from(sessions)
    .where(where)
    .orderBy(...order, desc(sessions.ended_at), sessions.session, sessions.team)
    .limit(limit)
    .offset(offset);
  const titles = await sessionTitles(rows);
  return rows.map((row, at) => {
    const { session, team, user, project, origin, turns, signals } = row;
    return { session, team, title: titles[at] ?? null, user, project, origin, turns, signals, ...totalsOf(row) };
  });
}

/** One page of the sessions of real traffic. */
export async function listSessions(
  actor: Actor,
  query: SessionListQuery = {},
  searches?: Searches,
): Promise<SessionList> {
  const { sort, limit, cursor, ...filters } = await parseTeamInput(actor, sessionListSchema, query);
  await refreshSessions(actor);
  const { where, capped } = await sessionConditions(actor, filters, searches);
  const offset = Number(cursor ?? 0);
  const [items, total] = await Promise.all([
    sessionSummaries(where, ORDERS[sort], limit, offset),
    db().$count(sessions, where),
  ]);
  return { items, next_cursor: offset + limit < total ? String(offset + limit) : null, total, capped };
}

/** Sums over the sessions that match. With a skill, only the signals that came under it count. */
export async function sessionStats(
  actor: Actor,
  query: SessionFilters = {},
  searches?: Searches,
): Promise<SessionStats> {
  const filters = await parseTeamInput(actor, sessionFiltersSchema, query);
  await refreshSessions(actor);
  const { where } = await sessionConditions(actor, filters, searches);
  const matching = db()
    .select({ session: sessions.session, team: sessions.team })
    .from(sessions)
    .where(and(where, HAS_SIGNALS));
  const key = sql`(${signals.session}, ${signals.team})`;
  const bySession = db()
    .select({ kind: signals.kind, times: count().as('times') })
    .from(signals)
    .where(and(inArray(key, matching), signalCondition({ skill: filters.skill })))
    .groupBy(signals.kind, signals.session, signals.team)
    .as('by_session');
  const [[sums], kinds] = await Promise.all([
    db()
      .select({
        sessions: count(),
        turns: sum(sessions.turns).mapWith(Number),
        cost: sum(sessions.cost_pico).mapWith(BigInt),
      })
      .from(sessions)
      .where(where),
    db()
      .select({ kind: bySession.kind, signals: sum(bySession.times).mapWith(Number), sessions: count() })
      .from(bySession)
      .groupBy(bySession.kind),
  ]);
  const byKind = (figure: 'signals' | 'sessions'): Record<SignalKind, number> =>
    Object.fromEntries(
      SIGNAL_KINDS.map((kind) => [kind, kinds.find((row) => row.kind === kind)?.[figure] ?? 0]),
    ) as Record<SignalKind, number>;
  return {
    sessions: sums?.sessions ?? 0,
    turns: sums?.turns ?? 0,
    cost_usd: usdOrNull(sums?.cost ?? null),
    signals: byKind('signals'),
    sessions_with: byKind('sessions'),
  };
}

export type SessionFacets = Record<'team' | 'user' | 'project' | 'skill', string[]>;

/** The values that the filters can take, in the teams that the actor may read. */
export async function sessionFacets(actor: Actor): Promise<SessionFacets> {
  async function valuesOf(label: keyof SessionFacets): Promise<string[]> {
    const rows = await db().execute<{ value: string | null }>(sql`
      select distinct ${sql.identifier(label)} as value from ${allTime([label])}
      where ${readableTeams(actor, costRollups.team)} and traffic = 'real'`);
    return rows.flatMap(({ value }) => value ?? []).sort();
  }
  const [team, user, project, skill] = await Promise.all([
    valuesOf('team'),
    valuesOf('user'),
    valuesOf('project'),
    valuesOf('skill'),
  ]);
  return { team, user, project, skill };
}
