import { and, asc, desc, eq, gt, or, type SQL, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import { storableLabel } from '@/core/label';
import { type TurnsQuery, turnsQuerySchema } from '@/core/sessions/queries';
import type { SessionDetail, SessionSummary } from '@/core/sessions/views';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { sessions, signals, turns } from '@/db/schema/sessions';
import { readableTeams } from '@/services/authorize';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';
import { CAPTURE_LABELS, labelConditions } from '@/services/captures/query/conditions';
import { findSession, SESSION_ORDER } from '@/services/captures/session-captures';
import { parseTeamInput, withTeamNamed } from '@/services/team-named';
import { sessionSummaries } from './list-sessions';
import { readTurns } from './read-turns';

const NAMED_MATCHES = 5;

/** The id of the one session that starts like this. A whole id, or a start that none has, is returned as it is. */
export async function completeSessionId(actor: Actor, start: string, labels: { team?: string } = {}): Promise<string> {
  const { team } = await withTeamNamed(actor, labels);
  const label = storableLabel(start);
  const named = and(labelConditions(actor, CAPTURE_LABELS, { team }), eq(captures.session, label));
  if (!start || (await db().select({ id: captures.id }).from(captures).where(named).limit(1)).length > 0) return start;
  await refreshSessions(actor);
  const found = await db()
    .selectDistinct({ session: sessions.session })
    .from(sessions)
    .where(
      and(
        readableTeams(actor, sessions.team),
        team ? eq(sessions.team, team) : undefined,
        sql`starts_with(${sessions.session}, ${label})`,
      ),
    )
    .orderBy(asc(sessions.session))
    .limit(NAMED_MATCHES);
  if (found.length <= 1) return found[0]?.session ?? start;
  const names = found.map(({ session }) => session).join(', ');
  throw new SkillgaugeError(
    'invalid',
    `Several sessions start with "${start}", such as ${names}. Give more of the id.`,
  );
}

/** What the first capture tells of a session that has no turns. */
async function openingOf(
  within: SQL | undefined,
): Promise<Pick<SessionSummary, 'title' | 'user' | 'project' | 'origin'>> {
  const [first] = await db()
    .select({ title: captureContents.preview, user: captures.user, project: captures.project, origin: captures.origin })
    .from(captures)
    .leftJoin(captureContents, eq(captureContents.capture_id, captures.id))
    .where(within)
    .orderBy(...SESSION_ORDER)
    .limit(1);
  if (!first) throw new SkillgaugeError('not_found', 'The session has been deleted.');
  return first;
}

/** The turn in which the capture was a call, or else whose message it has. */
async function turnWith(ofSession: SQL | undefined, id: string): Promise<number | null> {
  const isCall = sql`${id}::uuid = any(${turns.capture_ids})`;
  const [found] = await db()
    .select({ number: turns.number })
    .from(turns)
    .where(and(ofSession, or(isCall, eq(turns.capture_id, id))))
    .orderBy(desc(isCall), asc(turns.number))
    .limit(1);
  return found?.number ?? null;
}

async function signalTurns(session: string, team: string): Promise<SessionDetail['signal_turns']> {
  const rows = await db()
    .select({
      kind: signals.kind,
      numbers: sql<number[]>`jsonb_agg(distinct ${signals.turn} order by ${signals.turn})`,
    })
    .from(signals)
    .where(and(eq(signals.session, session), eq(signals.team, team)))
    .groupBy(signals.kind);
  return Object.fromEntries(rows.map(({ kind, numbers }) => [kind, numbers]));
}

/** A session with a page of its turns: the `page` given, else the one with the capture `at`. */
export async function getSession(actor: Actor, id: string, query: TurnsQuery = {}): Promise<SessionDetail> {
  const { team: wantedTeam, page: wanted, at = '', limit: size } = await parseTeamInput(actor, turnsQuerySchema, query);
  await refreshSessions(actor);
  const { within, total: calls, ...totals } = await findSession(actor, id, { team: wantedTeam });
  const [session, team] = [storableLabel(id), totals.team];
  const [summary] = await sessionSummaries(and(eq(sessions.session, session), eq(sessions.team, team)), [], 1, 0);
  const { turns: total, ...facts } = summary ?? {
    session,
    ...totals,
    ...(await openingOf(within)),
    calls,
    skills: [],
    signals: {},
    turns: 0,
  };

  const ofSession = and(eq(turns.session, session), eq(turns.team, team));
  const turn_at = isUuid(at) ? await turnWith(ofSession, at) : null;
  const page = Math.max(1, Math.min(wanted ?? Math.ceil((turn_at ?? 1) / size), Math.ceil(total / size)));
  const rows = await db()
    .select()
    .from(turns)
    .where(and(ofSession, gt(turns.number, (page - 1) * size)))
    .orderBy(asc(turns.number))
    .limit(size);
  const [details, signal_turns] = await Promise.all([readTurns(rows), signalTurns(session, team)]);
  return { ...facts, turns: details, paging: { page, size, total }, signal_turns, turn_at };
}
