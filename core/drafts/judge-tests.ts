import { idWithoutWords } from '@/core/benchmarks/prompt-schema';
import { mostlyPassed, passCountOf } from '@/core/runs/pass-count';
import type { TrialResult } from '@/core/runs/trial-result';
import { excerpt } from '@/core/text';
import type { StoredTest } from './draft';

export interface DraftTrials {
  with_skill: readonly TrialResult[];
  without_skill: readonly TrialResult[];
  /** The captures of trials in which the agent is known not to have loaded the skill. */
  unloaded: ReadonlySet<string>;
}

const NEVER_LOADED =
  'An agent that loads no skill at all would pass it, and no request that should load the skill did so.';

function scoredTrials(trials: readonly TrialResult[], id: string): TrialResult[] {
  return trials.filter(({ prompt_id, errored }) => !errored && [id, idWithoutWords(id)].includes(prompt_id));
}

/** It quotes the test and nothing of the trial, whose content may be deleted later. */
function whyFailed({ kind }: StoredTest, trial: TrialResult, unloaded: ReadonlySet<string>): string {
  const failed = trial.assertions.filter(({ passed }) => passed === false);
  if (failed.length === 0) return 'The agent did not finish.';
  if (kind === 'should_not_load') return 'The agent loaded it: the description may claim too much.';
  if (kind === 'should_load') return 'The agent did not load it: the description may not cover such a request.';
  const unmet = excerpt(failed.map(({ label, type }) => label ?? type).join('; '), 300);
  const cause = unloaded.has(trial.capture_id) ? 'The agent never loaded it.' : 'The skill or the test is wrong.';
  return `${cause} Not met: ${unmet}`;
}

function judged(test: StoredTest, trials: DraftTrials): StoredTest {
  const [own, bare] = [scoredTrials(trials.with_skill, test.id), scoredTrials(trials.without_skill, test.id)];
  if (own.length === 0 || (test.kind === 'task' && bare.length === 0))
    return { ...test, outcome: 'dropped', note: 'Its trials could not be scored.' };
  const [passes, passesBare] = [mostlyPassed(passCountOf(own)), mostlyPassed(passCountOf(bare))];
  const typical = own.find(({ passed }) => passed === passes) as TrialResult;
  const tried = { ...test, capture_id: typical.capture_id };
  if (!passes) {
    const note = whyFailed(test, typical, trials.unloaded);
    return { ...tried, outcome: 'fails', note: passesBare ? `It passes without the skill. ${note}` : note };
  }
  return passesBare
    ? { ...tried, outcome: 'passes_without_skill', note: 'It can show harm that the skill does, but no gain.' }
    : { ...tried, outcome: 'passes' };
}

/**
 * Gives each waiting test its outcome. Doing nothing passes every request that should not load the skill, so those mean
 * something only beside one that should and does: together they fail an agent that never loads it.
 */
export function judgeTests(tests: readonly StoredTest[], trials: DraftTrials): StoredTest[] {
  const all = tests.map((test) => (test.outcome === 'waiting' ? judged(test, trials) : test));
  if (all.some(({ kind, outcome }) => kind === 'should_load' && outcome === 'passes')) return all;
  return all.map((test) =>
    test.kind === 'should_not_load' && test.outcome === 'passes'
      ? { ...test, outcome: 'dropped', note: NEVER_LOADED }
      : test,
  );
}
