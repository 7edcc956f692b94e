import { RunStop } from '@/core/benchmark/run-stop';
import type { TrialResult } from '@/core/benchmark/trial-result';
import type { SkillVersion } from '@/core/skills/skill';
import { runVariant } from '@/services/runs/run-variant';
import type { Workbench } from './workbench';

export interface Evaluation {
  version: Pick<SkillVersion, 'id'>;
  /** A person has read it, so it may make any call. */
  reviewed: boolean;
  prompts: Iterable<string>;
  /** By default, as many as the benchmark has. */
  trials?: number;
}

/** Fresh trials of one version on some prompts: all of them, or a `RunStop` that says why not. */
export async function evaluate(bench: Workbench, evaluation: Evaluation): Promise<TrialResult[]> {
  const { run, trials } = await runVariant(bench.actor, {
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
  if (run.status === 'complete') return trials;
  throw (
    bench.budget.refusal() ?? new RunStop(run.stop_reason ?? 'error', run.stop_message ?? 'The trials were stopped.')
  );
}
