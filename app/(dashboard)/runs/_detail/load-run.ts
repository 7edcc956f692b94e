import type { Actor } from '@/core/access/actor';
import type { ComparisonOutcome } from '@/core/comparisons/comparison';
import { LIMITS } from '@/core/limits';
import { isActive, type PromptSummary, type RunListing } from '@/core/runs/run';
import type { TrialResult } from '@/core/runs/trial-result';
import { getHistoryVerdicts } from '@/services/comparisons/history-verdicts';
import { type BenchmarkListing, listBenchmarks } from '@/services/history/list-benchmarks';
import { getRunWithTrials } from '@/services/runs/get-run';
import { listRuns } from '@/services/runs/list-runs';
import { getRunProgress, isBusy, type RunProgress } from '@/services/runs/run-progress';

export interface RunView {
  /** Without its prompts, since whatever a client component is given goes to the browser whole. */
  run: RunListing;
  prompts: PromptSummary[];
  trials: TrialResult[];
  /** The run with those that were started beside it, in the order in which they run. */
  group: RunListing[];
  /** The progress of each of those, while any has work left. */
  busy: RunProgress[] | null;
  benchmark: BenchmarkListing | undefined;
  outcome: ComparisonOutcome | undefined;
}

async function loadGroup(actor: Actor, run: RunListing): Promise<RunListing[]> {
  const { group_id, purpose } = run;
  if (group_id === null || purpose === 'candidate' || purpose === 'confirmation') return [run];
  const query = { group_id, limit: LIMITS.pageSize };
  const pages = await Promise.all([listRuns(actor, query), listRuns(actor, { ...query, purpose: 'baseline' })]);
  return pages.flatMap(({ items }) => items).reverse();
}

export async function loadRun(actor: Actor, id: string): Promise<RunView> {
  const { run: whole, trials } = await getRunWithTrials(actor, id);
  const { prompts, ...run } = whole;
  const [group, benchmarks] = await Promise.all([loadGroup(actor, run), listBenchmarks(actor)]);
  const progress = await getRunProgress(
    actor,
    group.map((member) => member.id),
  );
  // What was read a moment before the end still counts as busy, so that the page is rendered once more.
  const busy = progress.some(isBusy) || [run, ...group].some(({ status }) => isActive(status));
  const settled = !progress.some((member) => member.id === run.id && isBusy(member));
  const outcomes = settled && run.benchmark_id ? await getHistoryVerdicts(actor, run.benchmark_id, [run.id]) : null;
  return {
    run,
    prompts,
    trials,
    group,
    busy: busy ? progress : null,
    benchmark: benchmarks.find((benchmark) => benchmark.id === run.benchmark_id),
    outcome: outcomes?.get(run.id),
  };
}
