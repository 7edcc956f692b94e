import { and, eq, inArray, isNull, lte, or, sql } from 'drizzle-orm';
import pLimit from 'p-limit';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import type { TeamAudit, Timeline } from '@/core/context/audit/team-audit';
import { recentStart } from '@/core/context/findings/call-costs';
import { digest } from '@/core/digest';
import { groupBy } from '@/core/group-by';
import { tableUpdatedAt } from '@/core/prices/price-table';
import { db } from '@/db/client';
import { type AuditBasis, contextAudits } from '@/db/schema/context-audits';
import { staleSessions } from '@/db/schema/sessions';
import { teams } from '@/db/schema/teams';
import product from '@/package.json';
import { refreshTeam } from '@/services/captures/analysis/refresh-sessions';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';
import { rollupConditions } from '@/services/captures/query/conditions';
import { labelsOf } from '@/services/captures/rollups/rollup-layers';
import { rollupRows } from '@/services/captures/rollups/rollup-rows';
import { type AuditScope, auditTeam } from './audit-team';

/** Raise it when the same captures would give another audit, or when what is stored changes its shape. */
const AUDIT_VERSION = 1;

/** One team's captures within a scope as they are now, and its last audit of them. */
export interface AuditState {
  team: string;
  basis: AuditBasis;
  stored?: Pick<typeof contextAudits.$inferSelect, 'basis' | 'audited_at' | 'took_ms' | 'failed' | 'audit'> & {
    timeline: string | null;
  };
}

/** Audits take turns, so that those asked for together neither read the same captures twice nor add up in memory. */
const inTurn = pLimit(1);

export function recentFromOf({ recent_from }: AuditScope): Date {
  return recent_from === null ? recentStart(Date.now()) : new Date(recent_from);
}

function keyOf(scope: AuditScope): string {
  return digest(JSON.stringify([AUDIT_VERSION, product.version, tableUpdatedAt(), scope]));
}

export function isCurrent({ basis, stored }: AuditState): boolean {
  return stored?.basis?.digest === basis.digest;
}

/** It comes from the rollups, so that keeping audits costs the writer of captures nothing. */
async function basesOf(actor: Actor, scope: AuditScope, team?: string): Promise<Map<string, AuditBasis>> {
  const filters = { ...scope.labels, team };
  const bounds = { to: scope.to === null ? undefined : new Date(scope.to) };
  const rows = rollupRows(bounds, ['project', 'origin', ...labelsOf(filters)], rollupConditions(actor, filters));
  type Sums = { team: string; origin: string; captures: number; cost_pico: number };
  const [sums, unread] = await Promise.all([
    db().execute<Sums>(sql`
      select team, project, origin, sum(captures)::float8 as captures, sum(cost_pico)::float8 as cost_pico,
        sum(input_tokens)::text as input_tokens, sum(output_tokens)::text as output_tokens
      from ${rows} where traffic = 'real' or failing group by 1, 2, 3 having sum(captures) > 0 order by 1, 2, 3`),
    // After an upgrade, reading a session again changes its signals and none of its sums.
    db()
      .select({ team: staleSessions.team, sessions: sql<string>`count(*)` })
      .from(staleSessions)
      .where(eq(staleSessions.reread, true))
      .groupBy(staleSessions.team),
  ]);
  const recent_from = +recentFromOf(scope);
  return new Map(
    [...groupBy([...sums], (row) => row.team)].map(([name, all]) => {
      const imported = all.filter(({ origin }) => origin !== 'gateway');
      const imported_digest = digest(JSON.stringify([imported, unread.find((row) => row.team === name)]));
      const basis = {
        digest: digest(JSON.stringify([all, imported_digest, recent_from])),
        imported_digest,
        captures: sum(all.map(({ captures }) => captures)),
        imported: sum(imported.map(({ captures }) => captures)),
        cost_pico: sum(all.map(({ cost_pico }) => cost_pico)),
        recent_from,
      };
      return [name, basis];
    }),
  );
}

/** For each of the actor's teams, or just `team`, that has something to audit. A timeline is large, and read on request. */
export async function auditStates(
  actor: Actor,
  scope: AuditScope,
  { team, withTimeline }: { team?: string; withTimeline?: boolean } = {},
): Promise<AuditState[]> {
  const bases = await basesOf(actor, scope, team);
  const { basis, audited_at, took_ms, failed, audit } = contextAudits;
  const timeline = withTimeline ? contextAudits.timeline : sql<null>`null`;
  const rows = await db()
    .select({ team: contextAudits.team, basis, audited_at, took_ms, failed, audit, timeline })
    .from(contextAudits)
    .where(and(eq(contextAudits.key, keyOf(scope)), inArray(contextAudits.team, [...bases.keys()])));
  const stored = new Map(rows.map((row) => [row.team, row]));
  return [...bases].map(([name, now]) => ({ team: name, basis: now, stored: stored.get(name) }));
}

/** Has a worker audit each team again `pause_ms` after its last audit began, unless that is due sooner anyway. */
export async function scheduleAudits(scope: AuditScope, wanted: { team: string; pause_ms: number }[]): Promise<void> {
  if (wanted.length === 0) return;
  const key = keyOf(scope);
  const rows = wanted.map(({ team }) => ({ team, key, scope: JSON.stringify(scope) }));
  await db().insert(contextAudits).values(rows).onConflictDoNothing();
  const due = sql`started_at + wanted.pause_ms * interval '1 ms'`;
  await db().execute(sql`
    update context_audits set due_at = ${due}
    from json_to_recordset(${JSON.stringify(wanted)}::text::json) as wanted(team text, pause_ms float8)
    where context_audits.team = wanted.team and key = ${key} and (due_at is null or due_at > ${due})`);
}

/** Audits a team, and saves that in the row `id` if it is still there. */
export function auditInto(
  id: string,
  team: string,
  scope: AuditScope,
): Promise<{ audit: TeamAudit; timeline: Timeline }> {
  const row = eq(contextAudits.id, id);
  return inTurn(async () => {
    // A deletion holds the team's lock. One that is under way ends before this reads, and a later one takes the row.
    await db().select({ name: teams.name }).from(teams).where(eq(teams.name, team)).for('share');
    const audited_at = new Date();
    // Asking for the prices also loads an updated price table.
    const [bases] = await Promise.all([basesOf(LOCAL_ACTOR, scope, team), priceOverrides()]);
    const basis = bases.get(team) ?? null;
    const [same] = await db()
      .update(contextAudits)
      .set({ due_at: null })
      .where(and(row, sql`${contextAudits.basis}->>'digest' = ${basis?.digest ?? ''}`))
      .returning({ audit: contextAudits.audit, timeline: contextAudits.timeline });
    if (same?.audit && same.timeline) return { audit: JSON.parse(same.audit), timeline: JSON.parse(same.timeline) };

    await refreshTeam(team);
    const made = await auditTeam(team, scope, new Date(basis?.recent_from ?? recentFromOf(scope)));
    await db()
      .update(contextAudits)
      .set({
        basis,
        audit: JSON.stringify(made.audit),
        timeline: JSON.stringify(made.timeline),
        audited_at,
        started_at: audited_at,
        took_ms: Math.max(Date.now() - +audited_at, 0),
        due_at: null,
        failed: false,
      })
      .where(and(row, or(isNull(contextAudits.audited_at), lte(contextAudits.audited_at, audited_at))));
    return made;
  });
}

/** Audits a team in this process, and saves that for the next reader. */
export async function auditNow(team: string, scope: AuditScope): Promise<{ audit: TeamAudit; timeline: Timeline }> {
  const [row] = await db()
    .insert(contextAudits)
    .values({ team, key: keyOf(scope), scope: JSON.stringify(scope) })
    .onConflictDoUpdate({ target: [contextAudits.team, contextAudits.key], set: { started_at: sql`now()` } })
    .returning({ id: contextAudits.id });
  return auditInto(row?.id ?? '', team, scope);
}
