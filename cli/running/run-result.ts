import { LOCAL_ACTOR } from '@/core/access/actor';
import type { Run, RunListing } from '@/core/benchmark/run';
import type { TrialResult } from '@/core/benchmark/trial-result';
import type { Comparison } from '@/core/comparison/comparison';
import { getRunWithTrials } from '@/services/runs/get-run';
import { listRuns } from '@/services/runs/list-runs';
import { dashboardUrl } from '@/services/system/dashboard-address';

/** All that the reports of one command are made from. */
export interface RunResult {
  run: Run;
  /** By prompt id. */
  trials: Map<string, TrialResult[]>;
  siblings: RunListing[];
  /** With its baseline, if it has one. */
  comparison: Comparison | null;
  /** The run's page on the dashboard. */
  url: string;
}

async function comparisonOf({ id, baseline_id, status }: Run): Promise<Comparison | null> {
  if (baseline_id === null || status !== 'complete') return null;
  const { compareRuns } = await import('@/services/comparisons/compare-runs');
  return compareRuns(LOCAL_ACTOR, { baseline: baseline_id, candidate: id });
}

/** `known` saves working out a comparison that this process has just made. */
export async function loadRunResult(ref: string, known?: Comparison | null): Promise<RunResult> {
  const [{ run, trials }, dashboard] = await Promise.all([getRunWithTrials(LOCAL_ACTOR, ref), dashboardUrl()]);
  const byPrompt = new Map(run.prompts.map(({ id }): [string, TrialResult[]] => [id, []]));
  for (const trial of trials.toSorted((a, b) => a.trial - b.trial)) byPrompt.get(trial.prompt_id)?.push(trial);
  const group =
    run.group_id && run.variant === null ? await listRuns(LOCAL_ACTOR, { group_id: run.group_id, limit: 500 }) : null;
  const siblings = group?.items.filter(({ variant }) => variant !== null).reverse() ?? [];
  return {
    run,
    trials: byPrompt,
    siblings,
    comparison: known ?? (await comparisonOf(run)),
    url: runUrl(dashboard, run.id),
  };
}

export function runUrl(dashboard: string, id: string): string {
  return `${dashboard.replace(/\/+$/, '')}/runs/${id}`;
}
