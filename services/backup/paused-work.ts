import { eq, inArray, sql } from 'drizzle-orm';
import type { TransactionSql } from 'postgres';
import type { Actor } from '@/core/access/actor';
import type { PausedKind, PausedWork } from '@/core/backup/paused-work';
import { nextFiring } from '@/core/benchmarks/next-firing';
import { db } from '@/db/client';
import { benchmarks } from '@/db/schema/benchmarks';
import { recordAudit } from '@/services/audit/record-audit';
import { authorizeAnywhere, may, type Permission } from '@/services/authorize';
import { PAUSED_KEYS, pausedKey, pausedKeys, UNREAD_SCHEDULES, unpause } from '@/services/tasks/paused';

type Waiting = { kind: PausedKind; id: string; team: string };

/** All that a worker would take up by itself. A complete run that is still held has flips to confirm. */
const WAITING = `(
  select 'schedule' as kind, id::text, team from benchmarks where next_run_at is not null
  union all select 'run', id::text, team from runs where for_workers and not cancel_requested
    and (status in ('queued', 'running') or status = 'complete' and executor is not null)
  union all select 'loop', id::text, team from loops where for_workers and state = 'open'
  union all select 'proposal', id::text, team from proposals where for_workers and status = 'preparing'
  union all select 'confirmation', baseline_id || ' ' || candidate_id, (select team from runs where id = candidate_id)
    from comparisons where queued
  union all select 'check', benchmark_id::text, (select team from benchmarks where id = benchmark_id)
    from routing_checks where queued
  union all select 'draft', id::text, team from drafts where for_workers and status in ('queued', 'running')
  union all select 'review', id::text, unnest(teams) from review_tasks where for_workers and status in ('queued', 'running')
  union all select 'daily_review', name, name from teams where review_budget_usd is not null
  union all select 'alert', id::text, team from alerts where delivery = 'pending'
) as waiting`;

/** In the restore's own transaction, so that no worker sees the work before it is paused. */
export async function pauseRestoredWork(tx: TransactionSql): Promise<void> {
  await tx`
    insert into system_values (name, value)
    select 'paused_work', (coalesce(jsonb_agg(kind || ' ' || id), '[]') || to_jsonb(${UNREAD_SCHEDULES}::text))::text
    from ${tx.unsafe(WAITING)}
    on conflict (name) do update set value = excluded.value`;
}

async function findPaused(actor: Actor, permission: Permission): Promise<Waiting[]> {
  if ((await pausedKeys()).size === 0) return [];
  const rows = await db().execute<Waiting>(
    sql`select * from ${sql.raw(WAITING)} where kind || ' ' || id in ${PAUSED_KEYS}`,
  );
  return rows.filter(({ team }) => may(actor, permission, team));
}

function counted(rows: Waiting[]): PausedWork {
  const counts: PausedWork = {};
  for (const { kind } of rows) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

/** What waits since a restore, in the teams where the actor has this permission. */
export async function countPaused(actor: Actor, permission: Permission = 'read'): Promise<PausedWork> {
  return counted(await findPaused(actor, permission));
}

/** Lets the actor's teams' work go on. A schedule starts at its next time, and makes up for none that it has missed. */
export async function resumePaused(actor: Actor): Promise<PausedWork> {
  authorizeAnywhere(actor, 'change');
  const rows = await findPaused(actor, 'change');
  const scheduled = rows.filter(({ kind }) => kind === 'schedule').map(({ id }) => id);
  for (const { id, cron, time_zone } of await db().select().from(benchmarks).where(inArray(benchmarks.id, scheduled))) {
    const next_run_at = nextFiring(cron ?? '', time_zone ?? 'UTC', new Date());
    await db().update(benchmarks).set({ next_run_at }).where(eq(benchmarks.id, id));
  }
  await unpause(...(actor.admin ? await pausedKeys() : rows.map(({ kind, id }) => pausedKey(kind, id))));
  for (const team of new Set(rows.map((row) => row.team))) {
    const detail = counted(rows.filter((row) => row.team === team));
    await recordAudit(actor, { action: 'backup.resume', team, target: team, detail });
  }
  return counted(rows);
}
