import type { TrialResult } from '@/core/benchmark/trial-result';
import type { ToolCall } from '@/core/capture/capture';
import { asObject, asText } from '@/core/json';
import { READ_SKILL } from '@/core/tools/tool-source';
import { kindOfCall } from './call-kind';
import { isFailing } from './choose-evidence';
import { type ServiceCall, serviceCallsOf } from './outage';

/** What the agent did in one trial, without the texts. */
export interface Conduct {
  trial: TrialResult;
  skills: string[];
  tools: string[];
  kinds: string[];
  /** Whether any call failed, even one that costs no score. */
  had_error: boolean;
  calls: ServiceCall[];
}

export function conductOf(trial: TrialResult, calls: readonly ToolCall[]): Conduct {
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
function blame({ trial, skills }: Conduct, skill: string): number {
  if (trial.assertions.some((assertion) => assertion.passed === false && assertion.skill === skill)) return 2;
  return skills.includes(skill) ? 1 : 0;
}

/** The skill that the failures point to, or with none the one most used. The first wins a tie. */
export function likeliestSkill(names: readonly string[], conduct: readonly Conduct[]): string | undefined {
  const failing = conduct.filter(({ trial }) => isFailing(trial));
  const weigh = (name: string): number =>
    (failing.length > 0 ? failing : conduct).reduce((total, each) => total + blame(each, name), 0);
  return names.map((name) => ({ name, weight: weigh(name) })).sort((a, b) => b.weight - a.weight)[0]?.name;
}

/** Beside real failures, a trial that passed despite a failed call would only have the proposer fix what is not broken. */
export function withoutRecoveries(conduct: readonly Conduct[]): readonly Conduct[] {
  if (!conduct.some(({ trial }) => isFailing(trial))) return conduct;
  return conduct.filter(({ trial, had_error }) => isFailing(trial) || !had_error);
}

/** Leaves out the trials that are other skills' business, unless no failure would be left. */
export function trialsAbout(skill: string, conduct: readonly Conduct[]): TrialResult[] {
  const all = conduct.map(({ trial }) => trial);
  const own = conduct.filter((each) => each.skills.length === 0 || blame(each, skill) > 0).map(({ trial }) => trial);
  return own.length > 0 && own.some(isFailing) === all.some(isFailing) ? own : all;
}

/** The prompts on which the candidate no longer calls a tool that the baseline called. */
export function skippedWork(baseline: readonly Conduct[], candidate: readonly Conduct[]): Set<string> {
  const uses = (conduct: readonly Conduct[]): [string, string][] =>
    conduct.flatMap(({ trial, tools }) =>
      tools.map((tool): [string, string] => [`${tool} ${trial.prompt_id}`, trial.prompt_id]),
    );
  const kept = new Map(uses(candidate));
  return new Set(uses(baseline).flatMap(([use, prompt]) => (kept.has(use) ? [] : prompt)));
}
