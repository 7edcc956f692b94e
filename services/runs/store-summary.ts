import { and, eq, lt, ne, type SQL } from 'drizzle-orm';
import pLimit from 'p-limit';
import { defaultPassScore } from '@/core/benchmarks/benchmark';
import type { RunSkill, RunSummary } from '@/core/runs/run';
import { summarizeRun } from '@/core/runs/summarize-run';
import type { TrialResult } from '@/core/runs/trial-result';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { trials } from '@/db/schema/trials';
import { ensureBenchmark } from '@/services/benchmarks/ensure-benchmark';
import { priceUnpriced } from '@/services/captures/pricing/reprice';
import { loadTrials } from './load-trials';
import { type RunRow, selectRuns } from './run-rows';
import { settleDeadRuns } from './settle-dead-runs';

async function skillsNamed(runId: string): Promise<RunSkill[]> {
  const rows = await db().selectDistinct({ skills: trials.skills }).from(trials).where(eq(trials.run_id, runId));
  const skills = new Map<string, RunSkill>();
  for (const { name, version } of rows.flatMap((row) => row.skills)) {
    const number = /^v?(\d+)$/i.exec(String(version))?.[1];
    // Another system's "v3" need not be this team's, so it is tied to no stored version.
    skills.set(`${name}\n${number}`, { name, version: number ? Number(number) : null, version_id: null });
  }
  return [...skills.values()];
}

/** An imported run has no plan, so its benchmark, model, skills and status are worked out from its captures. */
async function describeImportedRun(row: RunRow, results: TrialResult[]): Promise<Partial<RunRow>> {
  const keyOf = ({ prompt_id, trial }: TrialResult): string => `${trial}/${prompt_id}`;
  // A line that errored may have been tried again.
  const scored = new Set(results.filter((trial) => !trial.errored).map(keyOf));
  const errored = results.find((trial) => !scored.has(keyOf(trial)));
  const models = new Set(results.flatMap(({ model }) => model ?? []));
  return {
    benchmark_id: await ensureBenchmark({ team: row.team, path: null, project: row.project }),
    model: [...models].slice(0, 5).join(', ') || null,
    skills: await skillsNamed(row.id),
    pass_score: defaultPassScore(results.some(({ assertions }) => assertions.length > 0)),
    status: errored ? 'incomplete' : 'complete',
    stop_reason: errored ? 'error' : null,
    stop_message: errored?.failure ?? null,
    // More lines may change the verdict, so it is worked out again when a history next shows it.
    baseline_id: null,
    verdict: null,
  };
}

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
