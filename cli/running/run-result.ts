import { LOCAL_ACTOR } from '@/core/access/actor';
import type { Comparison } from '@/core/comparisons/comparison';
import { runHref } from '@/core/links';
import { furtherAgents, furtherSetups } from '@/core/runs/agent-rows';
import type { Run, RunListing } from '@/core/runs/run';
import type { TrialResult } from '@/core/runs/trial-result';
import { counterpartOf } from '@/services/comparisons/compare-finished-run';
import { dashboardUrl } from '@/services/dashboard-address';
import { getRunWithTrials } from '@/services/runs/get-run';
import { listRuns } from '@/services/runs/list-runs';
import { findRunRow } from '@/services/runs/run-rows';

/** A sibling that tries the main run's skills on another agent or model. */
export interface FurtherSetup {
  run: RunListing;
  /** It is a further agent on its first model, and so has to pass as the main run does. */
  must_pass: boolean;
  /** Under `--against`, with the same agent and model on the other side, if that has them. */
  comparison: Comparison | null;
}

/** All that the reports of one command are made from. */
export interface RunResult {
  run: Run;
  /** By prompt id. */
  trials: Map<string, TrialResult[]>;
  siblings: RunListing[];
  setups: FurtherSetup[];
  /** With its baseline, if it has one. */
  comparison: Comparison | null;
  /** The run's page on the dashboard. */
  url: string;
}

async function comparisonOf({ id, baseline_id, status }: RunListing): Promise<Comparison | null> {
  if (baseline_id === null || status !== 'complete') return null;
  const { compareRuns } = await import('@/services/comparisons/compare-runs');
  return compareRuns(LOCAL_ACTOR, { baseline: baseline_id, candidate: id });
}

async function setupsOf(main: Run, siblings: RunListing[]): Promise<FurtherSetup[]> {
  const agents = furtherAgents(main, siblings);
  const isAgainst = siblings.length > 0 && (await findRunRow(LOCAL_ACTOR, main.id))?.against;
  const baseline = isAgainst && main.baseline_id && (await findRunRow(LOCAL_ACTOR, main.baseline_id));
  return Promise.all(
    furtherSetups(main, siblings).map(async (run) => {
      const own = baseline ? await counterpartOf(run, baseline) : undefined;
      const comparison = await comparisonOf({ ...run, baseline_id: own?.id ?? null });
      return { run, must_pass: agents.includes(run), comparison };
    }),
  );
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
    setups: await setupsOf(run, siblings),
    comparison: known ?? (await comparisonOf(run)),
    url: runUrl(dashboard, run.id),
  };
}

export function runUrl(dashboard: string, id: string): string {
  return `${dashboard.replace(/\/+$/, '')}${runHref(id)}`;
}
