import { LOCAL_ACTOR } from '@/core/access/actor';
import type { Run, RunListing } from '@/core/benchmark/run';
import type { TrialResult } from '@/core/benchmark/trial-result';
import { getRunWithTrials } from '@/services/runs/get-run';
import { listRuns } from '@/services/runs/list-runs';
import { dashboardUrl } from '@/services/system/dashboard-address';

/** All that the reports of one command are made from. */
export interface RunResult {
  run: Run;
  /** By prompt id. */
  trials: Map<string, TrialResult[]>;
  siblings: RunListing[];
  /** The run's page on the dashboard. */
  url: string;
}

export async function loadRunResult(ref: string): Promise<RunResult> {
  const [{ run, trials }, dashboard] = await Promise.all([getRunWithTrials(LOCAL_ACTOR, ref), dashboardUrl()]);
  const byPrompt = new Map(run.prompts.map(({ id }): [string, TrialResult[]] => [id, []]));
  for (const trial of trials.toSorted((a, b) => a.trial - b.trial)) byPrompt.get(trial.prompt_id)?.push(trial);
  const group =
    run.group_id && run.variant === null ? await listRuns(LOCAL_ACTOR, { group_id: run.group_id, limit: 500 }) : null;
  const siblings = group?.items.filter(({ variant }) => variant !== null).reverse() ?? [];
  return { run, trials: byPrompt, siblings, url: runUrl(dashboard, run.id) };
}

export function runUrl(dashboard: string, id: string): string {
  return `${dashboard.replace(/\/+$/, '')}/runs/${id}`;
}
