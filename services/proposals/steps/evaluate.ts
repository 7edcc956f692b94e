import { RunStop } from '@/core/benchmark/run-stop';
import type { TrialResult } from '@/core/benchmark/trial-result';
import type { SkillVersion } from '@/core/skills/skill';
import { finishRun } from '@/services/runs/finish-run';
import type { RunWithTrials } from '@/services/runs/get-run';
import { runVariant } from '@/services/runs/run-variant';
import type { Workbench } from './workbench';

export interface Evaluation {
  version: Pick<SkillVersion, 'id'>;
  /** A person has read it, so it may make any call. */
  reviewed: boolean;
  prompts: Iterable<string>;
  /** By default, as many as the benchmark has. */
  trials?: number;
  /** Runs of a series are numbered apart from the others. */
  series?: 'check';
}

/** Fresh trials of one version on some prompts: all of them, or a `RunStop` that says why not. */
export async function evaluate(bench: Workbench, evaluation: Evaluation): Promise<TrialResult[]> {
  const outcome = await runVariant(bench.actor, {
    name: bench.nameRun?.(evaluation.series),
    run: bench.run.id,
    purpose: 'candidate',
    skill_version_ids: [evaluation.version.id],
    prompts: [...evaluation.prompts],
    trials: evaluation.trials,
    max_cost_usd: null,
    metered: bench.budget.metered,
    refuse: evaluation.reviewed ? undefined : bench.policy.refuse,
    signal: bench.signal,
    onCreated: bench.onRun,
  });
  return allTrials(bench, outcome);
}

/** The trials of the bench's own run, for work that begins before that has been executed. */
export async function finishBaseline(bench: Workbench): Promise<TrialResult[]> {
  const { actor, run, budget, signal } = bench;
  await bench.onStage('baseline');
  await bench.onRun(run.id);
  return allTrials(bench, await finishRun(actor, run.id, { metered: budget.metered, signal }));
}

function allTrials(bench: Workbench, { run, trials }: RunWithTrials): TrialResult[] {
  if (run.status === 'complete') return trials;
  throw (
    bench.budget.refusal() ?? new RunStop(run.stop_reason ?? 'error', run.stop_message ?? 'The trials were stopped.')
  );
}
