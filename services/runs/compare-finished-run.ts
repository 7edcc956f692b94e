import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { usualBaselineOf } from './find-baseline';
import type { RunRow } from './run-rows';

/** Notes which run a complete run is to be judged against. */
export async function compareFinishedRun(_actor: Actor, run: RunRow, _signal?: AbortSignal): Promise<void> {
  if (run.purpose !== 'benchmark') return;
  const baseline_id = run.baseline_id ?? (await usualBaselineOf(run));
  if (baseline_id !== null) await db().update(runs).set({ baseline_id }).where(eq(runs.id, run.id));
}
