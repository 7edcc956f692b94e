import { and, eq, max, sql } from 'drizzle-orm';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { notPaused, notStopped } from '@/services/tasks/paused';
import { countWorkers } from '@/services/tasks/workers';
import { IS_ACTIVE } from './run-rows';

export interface RunBacklog {
  workers: number;
  /** Of the runs that are queued or running, and not yet scored. */
  trials_waiting: number;
  oldest_queued_at: Date | null;
  /** When a trial of one of those runs was last stored. */
  last_progress_at: Date | null;
}

/** What the workers have before them, in all teams. It holds counts alone, so it takes no actor. */
export async function getRunBacklog(): Promise<RunBacklog> {
  const scored = sql`(select count(*) from trials where run_id = runs.id and not errored)`;
  const [workers, [backlog]] = await Promise.all([
    countWorkers(),
    db()
      .select({
        trials_waiting: sql<number>`coalesce(sum(planned_trials - ${scored}), 0)::int`,
        oldest_queued_at: sql`min(created_at) filter (where status = 'queued')`.mapWith(runs.created_at),
        last_progress_at: max(runs.progress_at),
      })
      .from(runs)
      .where(and(eq(runs.for_workers, true), IS_ACTIVE, notPaused('run', runs.id), notStopped(runs.team))),
  ]);
  return { workers, ...(backlog as Omit<RunBacklog, 'workers'>) };
}
