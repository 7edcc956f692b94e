import { mean, sum } from '@/core/arithmetic';
import type { PromptComparison, TrialComparison } from '@/core/comparisons/comparison';
import { GROWTH_STEP, tidy } from '@/core/comparisons/thresholds';
import { plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { mostlyPassed } from '@/core/runs/pass-count';
import type { Side, Sides } from '@/core/runs/sides';
import type { TrialResult } from '@/core/runs/trial-result';
import type { Objective } from './proposal';

/** A candidate beside the version that it would replace, on some prompts. */
export interface Measurement {
  trials: Sides<TrialResult[]>;
  comparison: TrialComparison;
  /** The prompts on which the candidate left out a tool that the baseline used. */
  skipped_work: ReadonlySet<string>;
}

function steadyPrompts({ comparison }: Measurement): PromptComparison[] {
  return comparison.prompts.filter(({ change }) => change !== 'flaky');
}

/** For one trial of each of these prompts. */
export function assertionsPassed(trials: readonly TrialResult[], prompts: readonly { id: string }[]): number {
  const scored = trials.filter(({ errored }) => !errored);
  const byPrompt = groupBy(scored, (trial) => trial.prompt_id);
  const passedIn = ({ assertions }: TrialResult): number => assertions.filter(({ passed }) => passed).length;
  return tidy(sum(prompts.map(({ id }) => mean((byPrompt.get(id) ?? []).map(passedIn)) ?? 0)));
}

/** Prompts that proved flaky are left out, so that luck is neither a gain nor a loss. */
export function assertionGain(measurement: Measurement): number {
  const passed = (side: Side): number => assertionsPassed(measurement.trials[side], steadyPrompts(measurement));
  return tidy(passed('candidate') - passed('baseline'));
}

/**
 * The same results for over 10% fewer tokens. Only prompts that pass count, and only with their work still done, since
 * giving up is always cheaper. Of three prompts or more, it may not be owed to one alone.
 */
function isRealSaving(measurement: Measurement): boolean {
  const prompts = steadyPrompts(measurement);
  if (measurement.comparison.usage_estimated || tidy(sum(prompts.map(({ untimed_delta }) => untimed_delta))) < 0)
    return false;
  const passing = prompts.filter(({ candidate }) => mostlyPassed(candidate));
  const savings = passing.map(({ id, baseline, candidate }) => {
    const saved = baseline.tokens === null || candidate.tokens === null ? 0 : baseline.tokens - candidate.tokens;
    return measurement.skipped_work.has(id) ? Math.min(saved, 0) : saved;
  });
  const before = sum(passing.map(({ baseline }) => baseline.tokens ?? 0));
  const isWidespread = passing.length < 3 || sum(savings.toSorted((a, b) => b - a).slice(1)) > 0;
  return isWidespread && 100 * sum(savings) > GROWTH_STEP * before;
}

/** What the candidate wins at, if anything. A higher tool score or fewer calls count for nothing by themselves. */
export function gainOf(measurement: Measurement): Objective | null {
  const gain = assertionGain(measurement);
  if (gain !== 0) return gain > 0 ? 'score' : null;
  return isRealSaving(measurement) ? 'tokens' : null;
}

/** Prompts that pass already cannot show a fix, only that it breaks nothing. */
export function couldShowGain({ trials }: Measurement, sought: Objective): boolean {
  return (
    sought === 'tokens' || trials.baseline.some(({ assertions }) => assertions.some(({ passed }) => passed === false))
  );
}

/** How many more of the failing moments' next steps avoid the mistake, for one trial of each. */
export function momentGain(measurement: Measurement, failing: ReadonlySet<string>): number {
  const prompts = steadyPrompts(measurement).filter(({ id }) => failing.has(id));
  const passed = (side: Side): number => assertionsPassed(measurement.trials[side], prompts);
  return tidy(passed('candidate') - passed('baseline'));
}

// Later proposers read these reasons, so they count prompts and never name one.

export function harmOf({ comparison }: Measurement): string | null {
  const broken = comparison.prompts.filter(({ change }) => change === 'broken').length;
  if (broken > 0) return `It breaks ${plural(broken, 'prompt')} that passed before, and fresh trials confirmed that.`;
  return comparison.verdict === 'regressed' ? 'It lowers the score.' : null;
}

export function noGainReason(measurement: Measurement, where: string): string {
  if (assertionGain(measurement) < 0) return `It passes fewer assertions on ${where}.`;
  return `It passes no more assertions on ${where}, and makes no real saving.`;
}

/** Only the failing moments can show a gain, and only where the mistake came back without the edit. Tokens win nothing. */
export function whyMomentsLose(step: Measurement & { held_out: boolean }, failing: ReadonlySet<string>): string | null {
  const broken = step.comparison.prompts.filter(({ change }) => change === 'broken' || change === 'newly_failing');
  if (broken.length > 0)
    return `Its next step goes wrong at ${plural(broken.length, 'moment')} where the current version's does not.`;
  const cameBack = step.trials.baseline.some(({ prompt_id, passed }) => failing.has(prompt_id) && !passed);
  const gain = momentGain(step, failing);
  if (gain > 0 || (gain === 0 && !cameBack)) return null;
  return `It avoids the mistake no more often than the current version, at the moments that the proposer ${step.held_out ? 'never saw' : 'read'}.`;
}
