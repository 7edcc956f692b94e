import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { Comparison } from '@/core/comparison/comparison';
import { agentName } from '@/core/format/agent';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { usualBaselineOf } from './find-baseline';
import { findRunRow, type RunRow } from './run-rows';

/** Compares a complete run with the run that it was started against, else its benchmark's pinned or previous one. */
export async function compareFinishedRun(actor: Actor, run: RunRow, signal?: AbortSignal): Promise<Comparison | null> {
  if (run.purpose !== 'benchmark') return null;
  const baselineId = run.baseline_id ?? (run.against === null && (await usualBaselineOf(run)));
  const baseline = baselineId && (await findRunRow(actor, baselineId));
  if (!baseline) return null;
  await db().update(runs).set({ baseline_id: baseline.id }).where(eq(runs.id, run.id));
  // Whoever has just changed the model or the agent does not expect to pay for the old one again, unless they named its run.
  const expected = run.against !== null || (baseline.model === run.model && agentName(baseline) === agentName(run));
  const confirm = run.confirm_flips && expected && baseline.team === run.team ? 'regressions' : 'none';
  // Imported here because confirming executes runs in turn.
  const { compareRuns } = await import('@/services/comparisons/compare-runs');
  return compareRuns(actor, { baseline: baseline.id, candidate: run.id, confirm, signal });
}
