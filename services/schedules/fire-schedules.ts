import { and, eq, isNotNull, lte } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { nextFiring } from '@/core/benchmarks/next-firing';
import { messageOf } from '@/core/errors';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { type BenchmarkRow, benchmarks } from '@/db/schema/benchmarks';
import { runs } from '@/db/schema/runs';
import { scheduleActor } from '@/services/access/unowned-benchmarks';
import { authorizeAdmin } from '@/services/authorize';
import { ensureBenchmark } from '@/services/benchmarks/ensure-benchmark';
import { workspaceBenchmarks } from '@/services/benchmarks/workspace-listing';
import { queueRun } from '@/services/runs/queue-run';
import { IS_ACTIVE, selectRuns } from '@/services/runs/run-rows';
import {
  notPaused,
  notStopped,
  pause,
  pausedKey,
  pausedKeys,
  UNREAD_SCHEDULES,
  unpause,
} from '@/services/tasks/paused';
import { scheduleColumns } from './set-schedule';

function update(id: string, columns: Partial<BenchmarkRow>): Promise<unknown> {
  return db().update(benchmarks).set(columns).where(eq(benchmarks.id, id));
}

/**
 * Follows the `schedule` keys of the workspace's files. One applies to the file's owner; without one, to each team that
 * has run the file, or else to the actor's. It yields to a schedule that a person has set.
 */
export async function syncFileSchedules(actor: Actor): Promise<void> {
  authorizeAdmin(actor, 'run schedules');
  const isJustRestored = (await pausedKeys()).has(UNREAD_SCHEDULES);
  const stored = await db().select().from(benchmarks).where(isNotNull(benchmarks.path));
  for (const [path, { schedule, project, problem, owner }] of await workspaceBenchmarks()) {
    if (problem !== null) continue;
    const rows = stored.filter((row) => row.path === path);
    const cronOf = (team: string): string | null => ((owner ?? team) === team ? schedule : null);
    const changed: Pick<BenchmarkRow, 'id' | 'team'>[] = rows.filter(
      (row) => (row.cron === null || row.cron_from_file) && row.cron !== cronOf(row.team),
    );
    if (schedule !== null && rows.every(({ team }) => cronOf(team) === null)) {
      const team = owner ?? actor.team;
      changed.push({ id: await ensureBenchmark({ team, path, project }), team });
    }
    for (const { id, team } of changed) {
      const cron = cronOf(team);
      if (isJustRestored) await pause(pausedKey('schedule', id));
      try {
        await update(id, scheduleColumns(cron === null ? null : { cron }, true));
      } catch (error) {
        await update(id, { cron, cron_from_file: true, next_run_at: null, schedule_error: messageOf(error) });
      }
    }
  }
  if (isJustRestored) await unpause(UNREAD_SCHEDULES);
}

async function start({ id, team, path, schedule_cap_usd }: BenchmarkRow): Promise<string | null> {
  const active = await selectRuns(and(eq(runs.benchmark_id, id), eq(runs.started_by, 'schedule'), IS_ACTIVE));
  if (active.length > 0) return 'The last scheduled run had not finished, so this one was left out.';
  return queueRun(await scheduleActor(team), {
    benchmark: path ?? '',
    team,
    max_cost_usd: schedule_cap_usd ?? undefined,
  }).then(
    () => null,
    (error: unknown) => storableText(messageOf(error)),
  );
}

/** Queues each benchmark that is due. Firings that were missed while no worker ran, or a budget stopped the team, count as one. */
export async function fireSchedules(actor: Actor, now: Date = new Date()): Promise<void> {
  authorizeAdmin(actor, 'run schedules');
  const isDue = and(
    lte(benchmarks.next_run_at, now),
    notPaused('schedule', benchmarks.id),
    notStopped(benchmarks.team),
  );
  for (const benchmark of await db().select().from(benchmarks).where(isDue)) {
    // Of several workers, only the one whose update finds it still due goes on.
    const claimed = await db()
      .update(benchmarks)
      .set({ next_run_at: nextFiring(benchmark.cron ?? '', benchmark.time_zone ?? 'UTC', now) })
      .where(and(eq(benchmarks.id, benchmark.id), isDue))
      .returning({ id: benchmarks.id });
    if (claimed.length > 0) await update(benchmark.id, { schedule_error: await start(benchmark) });
  }
}
