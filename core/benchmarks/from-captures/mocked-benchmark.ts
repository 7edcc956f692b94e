import { mocksOf } from './mocks';
import { type PromptEntry, promptEntry } from './prompt-entry';
import { suggestAssertions } from './suggest-assertions';
import type { Turn } from './turn';

/** The `variant` of a run whose benchmark was built from captures. */
export const FROM_CAPTURES = 'from captures';

export const MOST_FAILING = 8;
export const MOST_PASSING = 4;

const SPLITS = ['train', 'train', 'validation', 'test'] as const;

/** The failing turns come first. Only with enough of them to go round are some held out. */
export function mockedPrompts(failing: readonly Turn[], passing: readonly Turn[], skills: string[]): PromptEntry[] {
  const turns = [...failing, ...passing];
  const successes = turns.flatMap(({ tool_calls }) => tool_calls.filter(({ error }) => error === null));
  return turns.map((turn, index) => {
    // Where a tool failed, another capture may hold the call that would have worked.
    const failed = new Set(turn.tool_calls.filter(({ error }) => error !== null).map(({ name }) => name));
    const borrowed = successes.filter((call) => failed.has(call.name));
    const mocks = mocksOf(turn.tool_calls, turn.tools, [...turn.earlier_calls, ...borrowed]);
    return {
      ...promptEntry(turn, skills, suggestAssertions(turn), mocks),
      split: failing.length < MOST_FAILING ? undefined : SPLITS[index % SPLITS.length],
    };
  });
}
