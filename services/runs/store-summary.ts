import { and, eq, lt, ne, type SQL } from 'drizzle-orm';
import pLimit from 'p-limit';
import type { RunSummary } from '@/core/runs/run';
import { summarizeRun } from '@/core/runs/summarize-run';
import type { TrialResult } from '@/core/runs/trial-result';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { priceUnpriced } from '@/services/captures/pricing/reprice';
import { describeImportedRun } from './describe-imported-run';
import { loadTrials } from './load-trials';
import { type RunRow, selectRuns } from './run-rows';
import { settleDeadRuns } from './settle-dead-runs';

/** `row` must have been read before `trials`: a capture that came in between then leaves the summary stale, as it is. */
export async function storeSummary(row: RunRow, summary: RunSummary, trials: TrialResult[]): Promise<RunRow> {
  const described = row.origin === 'imported' ? await describeImportedRun(row, trials) : {};
  const changes = { summary, summary_revision: row.revision, ...described };
  await db()
    .update(runs)
    .set(changes)
    .where(and(eq(runs.id, row.id), lt(runs.summary_revision, row.revision)));
  return { ...row, ...changes };
}

/** Over all callers, since each holds a run's trials in memory. */
const twoAtATime = pLimit(2);

/** Brings the status and the stored summary of the matching runs up to date, so that a list reads no trials. */
export async function refreshRuns(condition: SQL | undefined): Promise<void> {
  await Promise.all([settleDeadRuns(), priceUnpriced()]);
  const outdated = await selectRuns(and(condition, ne(runs.summary_revision, runs.revision)));
  await twoAtATime.map(outdated, async (row) => {
    const trials = await loadTrials(row.id);
    await storeSummary(row, summarizeRun(trials).summary, trials);
  });
}
