import { eq } from 'drizzle-orm';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { refreshSessions } from '@/services/captures/analysis/refresh-sessions';

/** A smaller import leaves too little work to slow the next read. */
const LARGE = 5000;
const GROWING =
  'captures, capture_contents, trials, runs, skill_loads, turn_links, cost_rollups, cost_totals, session_costs, stale_sessions';

/** Autovacuum would come a minute later, or never if the embedded server stops with the command. */
async function refreshStatistics(imported: number): Promise<void> {
  const [table] = await pg()`select reltuples from pg_class where oid = 'captures'::regclass`;
  if (imported < table?.reltuples / 5) return;
  // A tenth of the usual sample is enough to tell common values from rare ones, and takes a tenth of the time.
  await pg().unsafe(`set local default_statistics_target = 10; analyze (skip_locked) ${GROWING}`);
}

/**
 * After a large import, updates the planner's statistics, the sessions and the runs' summaries, so that the first read is not slow.
 */
export async function finishImport(imported: number): Promise<void> {
  if (imported < LARGE) return;
  await refreshStatistics(imported);
  await refreshSessions(LOCAL_ACTOR);
  await pg().unsafe('analyze (skip_locked) sessions, turns, signals, stale_sessions');
  const [stale] = await pg()`select from runs where origin = 'imported' and summary_revision <> revision limit 1`;
  if (!stale) return;
  const { refreshRuns } = await import('@/services/runs/store-summary');
  await refreshRuns(eq(runs.origin, 'imported'));
}
