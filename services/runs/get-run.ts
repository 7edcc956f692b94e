import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { Run } from '@/core/runs/run';
import { summarizeRun } from '@/core/runs/summarize-run';
import type { TrialResult } from '@/core/runs/trial-result';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { priceUnpriced } from '@/services/captures/pricing/reprice';
import { loadTrials } from './load-trials';
import { requireRunRow, toListing } from './run-rows';
import { settleDeadRuns } from './settle-dead-runs';
import { storeSummary } from './store-summary';

export interface RunWithTrials {
  run: Run;
  trials: TrialResult[];
}

/** `ref` is a run's id or name. */
export async function getRunWithTrials(actor: Actor, ref: string): Promise<RunWithTrials> {
  await Promise.all([settleDeadRuns(), priceUnpriced()]);
  // The row is read before the trials, so a run that reads as finished never lacks any.
  const row = await requireRunRow(actor, ref);
  const [trials, [planned]] = await Promise.all([
    loadTrials(row.id),
    db().select({ plan: runs.plan }).from(runs).where(eq(runs.id, row.id)),
  ]);
  const { summary, prompts } = summarizeRun(trials, planned?.plan);
  const current = row.summary_revision === row.revision ? row : await storeSummary(row, summary, trials);
  return { run: { ...toListing(current, summary), prompts }, trials };
}

export async function getRun(actor: Actor, ref: string): Promise<Run> {
  return (await getRunWithTrials(actor, ref)).run;
}
