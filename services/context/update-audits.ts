import { eq, gt, sql } from 'drizzle-orm';
import { logFault } from '@/adapters/log';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { isDatabaseDown } from '@/core/database-errors';
import { db, pg } from '@/db/client';
import { captureArrivals } from '@/db/schema/capture-arrivals';
import { teams } from '@/db/schema/teams';
import { authorizeAdmin } from '@/services/authorize';
import { priceUnpriced } from '@/services/captures/pricing/reprice';
import { sumTraffic } from '@/services/captures/query/sample-captures';
import { auditScope } from './audit-scope';
import type { AuditScope } from './audit-team';
import { type AuditState, auditInto, auditStates, isCurrent, recentFromOf, scheduleAudits } from './stored-audits';

/** Audits that nobody waits for pause for this many times as long as they take, so they use 2% of a core at most. */
const PAUSE_FACTOR = 50;
/** A team that has had captures this lately is busy, and its audit leaves the cores to them for longer. */
const BUSY = { within_s: 60, pause_ms: 10 * 60_000 };
const FAILED_PAUSE_MS = 10 * 60_000;
/** Each other set of filters, end of range or set of prices makes a row. */
const MOST_A_TEAM = 30;

/** What pages read unless they are filtered: an admin's audits, and those of each team whose traffic has ended. */
async function usualAudits(): Promise<{ scope: AuditScope; states: AuditState[] }[]> {
  const { scope } = await auditScope(LOCAL_ACTOR, {});
  const states = await auditStates(LOCAL_ACTOR, scope);
  const active = await sumTraffic(LOCAL_ACTOR, {}, { from: recentFromOf(scope) });
  const all = [{ scope, states }];
  for (const { team } of states) {
    if (scope.recent_from === null && active.has(team)) continue;
    const own = (await auditScope(LOCAL_ACTOR, { team })).scope;
    if (own.recent_from !== scope.recent_from)
      all.push({ scope: own, states: await auditStates(LOCAL_ACTOR, own, { team }) });
  }
  return all;
}

/** Schedules the usual audits whose captures have changed, and deletes the others that have lain longest. */
export async function planAudits(actor: Actor): Promise<void> {
  authorizeAdmin(actor, "audit every team's context");
  await priceUnpriced();
  const outdated = (await usualAudits()).map(({ scope, states }) => ({
    scope,
    states: states.filter((state) => !isCurrent(state)),
  }));
  const arrivals = await db()
    .selectDistinct({ team: teams.name, erases: teams.erases })
    .from(captureArrivals)
    .innerJoin(teams, eq(teams.name, captureArrivals.team))
    .where(gt(captureArrivals.stored_at, sql`now() - make_interval(secs => ${BUSY.within_s})`));
  // Retention takes a team's audit away every hour, and its pages should not be left without one.
  const canWait = (team: string, stored: AuditState['stored']): boolean =>
    arrivals.some((busy) => busy.team === team && (!busy.erases || stored?.audit));
  const took_ms = sum(outdated.flatMap(({ states }) => states.map(({ stored }) => stored?.took_ms ?? 0)));
  for (const { scope, states } of outdated) {
    const wanted = states.map(({ team, stored }) => ({
      team,
      pause_ms: Math.max(
        PAUSE_FACTOR * took_ms,
        canWait(team, stored) ? BUSY.pause_ms : 0,
        stored?.failed ? FAILED_PAUSE_MS : 0,
      ),
    }));
    await scheduleAudits(scope, wanted);
  }
  await pg()`
    delete from context_audits where id in (
      select id from (
        select id, row_number() over (partition by team order by started_at desc) as place from context_audits
      ) as ranked where place > ${MOST_A_TEAM})`;
}

/** Makes the audits that are due, the latest first, since somebody may be waiting for that one. */
export async function makeDueAudits(signal?: AbortSignal): Promise<void> {
  for (;;) {
    signal?.throwIfAborted();
    const [due] = await pg()<{ id: string; team: string; scope: string }[]>`
      update context_audits set due_at = null, started_at = now() where id = (
        select id from context_audits where due_at <= now() order by due_at desc limit 1 for update skip locked)
      returning id, team, scope`;
    if (!due) return;
    try {
      await auditInto(due.id, due.team, JSON.parse(due.scope));
    } catch (error) {
      if (isDatabaseDown(error)) throw error;
      logFault(error);
      // The next reader makes this audit itself, and shows the error.
      await pg()`update context_audits set failed = true, due_at = null where id = ${due.id}`;
    }
  }
}

let isMaking = false;

/** The same in the background of a dashboard that runs without a worker. */
export function makeDueAuditsHere(): void {
  if (isMaking) return;
  isMaking = true;
  makeDueAudits()
    .catch(logFault)
    .finally(() => {
      isMaking = false;
    });
}
