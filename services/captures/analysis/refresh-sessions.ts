import { and, count, eq } from 'drizzle-orm';
import type { TransactionSql } from 'postgres';
import type { Actor } from '@/core/access/actor';
import { db, pg } from '@/db/client';
import { staleSessions } from '@/db/schema/sessions';
import { teams } from '@/db/schema/teams';
import { readableTeams } from '@/services/authorize';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';
import { priceUnpriced } from '@/services/captures/pricing/reprice';
import { catchUpIndex } from '@/services/captures/search/write-index';
import { lockTeam } from '@/services/captures/store/lock-team';
import { analyseSessions } from './analyse-sessions';
import { rereadSessions } from './reread-captures';

/** One transaction, which keeps the team's writers waiting, takes at most this many sessions and about as many calls. */
const BATCH = { sessions: 1000, calls: 10_000 };
const REREAD_SESSIONS = 100;
/** A session is analysed whole, so in the background one that keeps growing waits this long for each of its calls. */
const WAIT_PER_CALL_MS = 2;

/** For a change that `adjustRollups` does not see, which marks sessions by itself. The caller holds the team's lock. */
export async function markStale(tx: TransactionSql, captureIds: string[]): Promise<void> {
  await tx`
    insert into stale_sessions (team, session) select distinct team, session from captures where id = any(${captureIds}::uuid[])
    on conflict do nothing`;
}

/** Analyses the team's sessions that have changed, each once, however much more arrives meanwhile. */
export async function refreshTeam(team: string, { background }: { background?: AbortSignal } = {}): Promise<void> {
  const prices = await priceOverrides();
  const wait = background ? WAIT_PER_CALL_MS : 0;
  let after: string | undefined = '';
  while (after !== undefined) {
    background?.throwIfAborted();
    const from: string = after;
    after = await pg().begin(async (tx) => {
      await lockTeam(tx, team);
      const due = await tx<{ session: string; calls: number }[]>`
        select session, (select count(*)::int from captures where session = stale.session and team = ${team}) as calls
        from stale_sessions stale left join sessions using (team, session)
        where team = ${team} and not reread and session > ${from}
          and since <= clock_timestamp() + interval '1 ms' * (1 - ${wait}::int * coalesce(sessions.calls, 0))
        order by session limit ${BATCH.sessions}`;
      let calls = 0;
      const names = due.flatMap((stale) => {
        if (calls >= BATCH.calls) return [];
        calls += stale.calls;
        return stale.session;
      });
      if (names.length > 0) await analyseSessions(tx, team, names, prices);
      return names.length === BATCH.sessions || names.length < due.length ? names.at(-1) : undefined;
    });
  }
}

async function staleTeams(actor: Actor, reread: boolean): Promise<string[]> {
  const stale = db()
    .select({ team: staleSessions.team })
    .from(staleSessions)
    .where(and(eq(staleSessions.team, teams.name), eq(staleSessions.reread, reread)))
    .limit(1);
  const rows = await db()
    .select({ name: teams.name })
    .from(teams)
    .where(and(readableTeams(actor, teams.name), eq(teams.name, stale)));
  return rows.map(({ name }) => name);
}

/** Brings the actor's teams up to date. A read calls it first if it shows sessions, signals, causes or costs by skill. */
export async function refreshSessions(actor: Actor): Promise<void> {
  await priceUnpriced();
  for (const team of await staleTeams(actor, false)) await refreshTeam(team);
}

/** The filters and groupings whose answers the analysis of a session can change. */
const ANALYSED = new Set(['skill', 'active_skill', 'server', 'cause', 'routine', 'without']);

/** The same for a read of captures or costs, which waits for the analysis only if its answer depends on it. */
export async function refreshFor(actor: Actor, filters: object, groups: string[] = []): Promise<void> {
  const used = [...Object.entries(filters).flatMap(([key, value]) => (value === undefined ? [] : key)), ...groups];
  // Sums by `failing` leave routine failures out.
  const isAnalysed = groups.includes('failing') || used.some((key) => ANALYSED.has(key));
  await (isAnalysed ? refreshSessions(actor) : priceUnpriced());
}

/** How many of the actor's sessions, stored by an earlier version, have yet to be read again. */
export async function countUnreadSessions(actor: Actor): Promise<number> {
  const [found] = await db()
    .select({ sessions: count() })
    .from(staleSessions)
    .where(and(readableTeams(actor, staleSessions.team), eq(staleSessions.reread, true)));
  return found?.sessions ?? 0;
}

/** Reads the next few of those in each team. False if none was left. */
export async function rereadSome(actor: Actor, signal?: AbortSignal): Promise<boolean> {
  const waiting = await staleTeams(actor, true);
  for (const team of waiting) {
    const rows = await pg()<{ session: string }[]>`
      select session from stale_sessions where team = ${team} and reread order by session limit ${REREAD_SESSIONS}`;
    await rereadSessions(
      team,
      rows.map(({ session }) => session),
      signal,
    );
  }
  return waiting.length > 0;
}

/** The workers' job: analyses what has changed, goes on with an upgrade until it is done, and indexes what waits. */
export async function refreshInBackground(actor: Actor, signal: AbortSignal): Promise<void> {
  do {
    for (const team of await staleTeams(actor, false)) await refreshTeam(team, { background: signal });
  } while (await rereadSome(actor, signal));
  await catchUpIndex({ signal });
}
