import { RunStop } from '@/core/benchmark/run-stop';
import { plural } from '@/core/format/number';
import { pg } from '@/db/client';
import type { RunRow } from '@/services/runs/run-rows';

/** Why a run is not complete, going by what is stored; null if every trial is there and scored. */
export async function shortfallOf(run: RunRow): Promise<RunStop | null> {
  const [counts] = await pg()<{ scored: number; failure: string | null }[]>`
    select count(*) filter (where not errored)::int as scored,
      (select failure from trials join capture_contents using (capture_id) where run_id = ${run.id} and errored limit 1) as failure
    from trials where run_id = ${run.id}`;
  const missing = (run.planned_trials ?? 0) - (counts?.scored ?? 0);
  if (missing <= 0) return null;
  return new RunStop('error', `${plural(missing, 'trial')} could not be scored. ${counts?.failure ?? ''}`.trim());
}
