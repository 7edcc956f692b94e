import { and, eq } from 'drizzle-orm';
import pLimit from 'p-limit';
import { RunStop } from '@/core/runs/run-stop';
import type { TrialResult } from '@/core/runs/trial-result';
import type { SkillVersion } from '@/core/skills/skill';
import { storableJson } from '@/core/text';
import type { PlannedCall } from '@/core/tools/toolbox';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { executeAndCompare } from '@/services/running/execute-and-compare';
import { reopenRun } from '@/services/runs/execute-run';
import { getRunWithTrials, type RunWithTrials } from '@/services/runs/get-run';
import { runVariant } from '@/services/runs/run-variant';
import { retryForAMinute } from '@/services/tasks/heartbeat';
import type { StepContext } from './step-context';

export interface Evaluation {
  version: Pick<SkillVersion, 'id'>;
  /** A person has read it, so it may make any call. */
  reviewed: boolean;
  prompts: Iterable<string>;
  /** By default, as many as the benchmark has. */
  trials?: number;
  /** The runs of an outage check are numbered apart, so that they do not change the names of the others. */
  series?: 'check';
  /** Trials whose replies the version is given, for as long as its requests are the same. An outage check is always live. */
  replay?: readonly TrialResult[];
}

/** Trials of one version on some prompts: all of them, or a `RunStop` that says why not. */
export async function evaluate(context: StepContext, evaluation: Evaluation): Promise<TrialResult[]> {
  const { policy } = context;
  const name = context.nameRun(evaluation.series);
  const isRun = and(eq(runs.team, context.run.team), eq(runs.name, name));
  // The reviewer is told of refused calls, also of those in trials that an earlier attempt has finished.
  const [begun] = await db().select({ refused: runs.refused_calls }).from(runs).where(isRun);
  for (const kind of begun?.refused ?? []) policy.refused.add(kind);
  const inTurn = pLimit(1);
  function refuse(call: PlannedCall): string | null {
    const known = policy.refused.size;
    const refusal = policy.refuse(call);
    const store = async () =>
      db()
        .update(runs)
        .set({ refused_calls: storableJson([...policy.refused]) })
        .where(isRun);
    if (policy.refused.size > known) inTurn(retryForAMinute, store).catch(() => {});
    return refusal;
  }

  const outcome = await runVariant(context.actor, {
    name,
    run: context.run.id,
    purpose: 'candidate',
    skill_version_ids: [evaluation.version.id],
    prompts: [...evaluation.prompts],
    trials: evaluation.trials,
    max_cost_usd: null,
    metered: context.budget.metered,
    refuse: evaluation.reviewed ? undefined : refuse,
    replay: evaluation.series === 'check' ? undefined : evaluation.replay,
    signal: context.signal,
    onCreated: context.onRun,
  });
  return allTrials(context, outcome);
}

/** Executes the baseline run, for a proposal or a loop that was made before that run was complete, and gives its trials. */
export async function finishBaseline(context: StepContext): Promise<TrialResult[]> {
  const { actor, run, budget, signal } = context;
  await context.onStage('baseline');
  await context.onRun(run.id);
  await reopenRun(run.id);
  await executeAndCompare(actor, run.id, { metered: budget.metered, signal });
  return allTrials(context, await getRunWithTrials(actor, run.id));
}

function allTrials(context: StepContext, { run, trials }: RunWithTrials): TrialResult[] {
  if (run.status === 'complete') return trials;
  throw (
    context.budget.refusal() ??
    new RunStop(run.stop_reason ?? 'interrupted', run.stop_message ?? 'The trials were stopped.')
  );
}
