import { eq } from 'drizzle-orm';
import { pg } from '@/db/client';
import { runs } from '@/db/schema/runs';

/** After fewer captures than this, the next read has little to catch up on. */
const LARGE = 5000;
const GROWING =
  'captures, capture_contents, trials, runs, skill_loads, turn_links, cost_rollups, cost_totals, session_costs';

/** Autovacuum would come a minute later, or never if the embedded server stops with the command. */
async function refreshStatistics(imported: number): Promise<void> {
  const [table] = await pg()`select reltuples from pg_class where oid = 'captures'::regclass`;
  if (imported < table?.reltuples / 5) return;
  // A tenth of the usual sample tells common from rare as well, and takes a tenth of the time.
  await pg().unsafe(`set local default_statistics_target = 10; analyze (skip_locked) ${GROWING}`);
}

/** Does for a large import what would otherwise fall to its first reader: planner statistics and run summaries. */
export async function settleImport(imported: number): Promise<void> {
  if (imported < LARGE) return;
  await refreshStatistics(imported);
  const [stale] = await pg()`select from runs where origin = 'imported' and summary_revision <> revision limit 1`;
  if (!stale) return;
  const { refreshRuns } = await import('@/services/runs/store-summary');
  await refreshRuns(eq(runs.origin, 'imported'));
}
