import { sum } from '@/core/arithmetic';
import { asObject, asText } from '@/core/json';
import type { ToolCall } from '@/core/records/capture';
import { READ_SKILL } from '@/core/records/tool-names';
import type { TrialResult } from '@/core/runs/trial-result';
import { kindOfCall } from './call-kind';
import { isFailing } from './choose-evidence';
import { type ServiceCall, serviceCallsOf } from './outage';

/** What the agent did in one trial, without the texts. */
export interface TrialActivity {
  trial: TrialResult;
  skills: string[];
  tools: string[];
  kinds: string[];
  /** Whether any call failed, even one that costs no score. */
  had_error: boolean;
  calls: ServiceCall[];
}

export function activityOf(trial: TrialResult, calls: readonly ToolCall[]): TrialActivity {
  const loads = calls.filter(({ name }) => name === READ_SKILL);
  return {
    trial,
    skills: loads.flatMap((call) => asText(asObject(call.arguments).name) ?? []),
    tools: [...new Set(calls.map(({ name }) => name))],
    kinds: [...new Set(calls.map(kindOfCall))],
    had_error: calls.some(({ error }) => error !== null),
    calls: serviceCallsOf(calls),
  };
}

/** A skill that an assertion wanted loaded is more to blame than the one that was loaded in its place. */
function blame({ trial, skills }: TrialActivity, skill: string): number {
  if (trial.assertions.some((assertion) => assertion.passed === false && assertion.skill === skill)) return 2;
  return skills.includes(skill) ? 1 : 0;
}

/** The skill that the failures point to, or with none the one most used. The first wins a tie. */
export function likeliestSkill(names: readonly string[], activity: readonly TrialActivity[]): string | undefined {
  const failing = activity.filter(({ trial }) => isFailing(trial));
  const weighed = failing.length > 0 ? failing : activity;
  const weigh = (name: string): number => sum(weighed.map((each) => blame(each, name)));
  return names.map((name) => ({ name, weight: weigh(name) })).sort((a, b) => b.weight - a.weight)[0]?.name;
}

/** Beside real failures, a trial that passed despite a failed call would only have the proposer fix what is not broken. */
export function withoutRecoveries(activity: readonly TrialActivity[]): readonly TrialActivity[] {
  if (!activity.some(({ trial }) => isFailing(trial))) return activity;
  return activity.filter(({ trial, had_error }) => isFailing(trial) || !had_error);
}

/** Leaves out the trials that concern other skills, unless no failure would be left. */
export function trialsAbout(skill: string, activity: readonly TrialActivity[]): TrialResult[] {
  const all = activity.map(({ trial }) => trial);
  const own = activity.filter((each) => each.skills.length === 0 || blame(each, skill) > 0).map(({ trial }) => trial);
  return own.length > 0 && own.some(isFailing) === all.some(isFailing) ? own : all;
}

/** The prompts on which the candidate no longer calls a tool that the baseline called. */
export function skippedWork(baseline: readonly TrialActivity[], candidate: readonly TrialActivity[]): Set<string> {
  const uses = ({ trial, tools }: TrialActivity): string[] => tools.map((tool) => `${tool} ${trial.prompt_id}`);
  const kept = new Set(candidate.flatMap(uses));
  const skipping = baseline.filter((activity) => uses(activity).some((use) => !kept.has(use)));
  return new Set(skipping.map(({ trial }) => trial.prompt_id));
}
