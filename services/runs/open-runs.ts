import { and, eq, sql } from 'drizzle-orm';
import { declinedByAll, hasRoom, withoutDead } from '@/core/benchmark/crew';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { liveWorkers } from '@/services/workers/live-workers';
import { notPaused } from '@/services/workers/paused';
import { CLOCK } from './execution/crew-rows';
import { IS_ACTIVE } from './run-rows';
import { settleDeadRuns } from './settle-dead-runs';

export interface OpenRun {
  id: string;
  /** Some worker is on it. */
  attended: boolean;
}

const AWAITS_BASELINE = sql`exists (
  select from runs as other where other.id = runs.baseline_id and other.status in ('queued', 'running'))`;

/** The runs that have room for a worker. Those that never started come first, then those that have waited longest. */
export async function findOpenRuns(worker: string): Promise<OpenRun[]> {
  await settleDeadRuns();
  const rows = await db()
    .select({ id: runs.id, crew: runs.crew, cancel_requested: runs.cancel_requested, ...CLOCK })
    .from(runs)
    .where(and(eq(runs.for_workers, true), IS_ACTIVE, notPaused('run', runs.id), sql`not ${AWAITS_BASELINE}`))
    .orderBy(sql`${runs.heartbeat_at} nulls first`, runs.created_at);
  const workers = rows.some(({ crew }) => crew?.declined.includes(worker)) ? await liveWorkers() : [];
  return rows.flatMap(({ id, cancel_requested, ...row }) => {
    if (!row.crew) return { id, attended: false };
    const crew = withoutDead(row.crew, row);
    const attended = crew.shifts.length > 0;
    // Once no worker is left that could serve it, one that could not tries again, and so ends it with the reason.
    const isOwn = !crew.declined.includes(worker) || (!attended && declinedByAll(crew, workers));
    return isOwn && hasRoom(crew) && !(attended && cancel_requested) ? { id, attended } : [];
  });
}
