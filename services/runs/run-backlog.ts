import { and, eq } from 'drizzle-orm';
import { known, sum } from '@/core/arithmetic';
import { outstanding } from '@/core/benchmark/crew';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { liveWorkers } from '@/services/workers/live-workers';
import { notPaused } from '@/services/workers/paused';
import { IS_ACTIVE } from './run-rows';

export interface RunBacklog {
  workers: number;
  /** Of the runs that are queued or running, and not yet stored. A resumed run counts in full until its stored trials have been passed over. */
  trials_waiting: number;
  oldest_queued_at: Date | null;
  /** When a trial of one of those runs was last stored. */
  last_progress_at: Date | null;
}

/** What the workers have before them, in all teams. It holds counts alone, so it takes no actor. */
export async function getRunBacklog(): Promise<RunBacklog> {
  const { status, crew, planned_trials, created_at } = runs;
  const [workers, active] = await Promise.all([
    liveWorkers(),
    db()
      .select({ status, crew, planned_trials, created_at })
      .from(runs)
      .where(and(eq(runs.for_workers, true), IS_ACTIVE, notPaused('run', runs.id)))
      .orderBy(created_at),
  ]);

  const progress = known(active.map((run) => run.crew?.progress_at ?? null));
  return {
    workers: workers.length,
    trials_waiting: sum(active.map((run) => (run.crew ? outstanding(run.crew) : (run.planned_trials ?? 0)))),
    oldest_queued_at: active.find((run) => run.status === 'queued')?.created_at ?? null,
    last_progress_at: progress.length > 0 ? new Date(Math.max(...progress)) : null,
  };
}
