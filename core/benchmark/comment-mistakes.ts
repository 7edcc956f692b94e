import type { Mistake } from '@/core/yaml/mistakes';
import type { Benchmark } from './benchmark';
import { ownAssertions } from './own-assertions';

/** A comment that is set off by more than one space, or starts with anything but a digit, is taken for a comment. */
const BEFORE_NUMBER_SIGN = /^[ -]*(?:(?:text|value):|-) +([^\s"'|>#][^\n#]*)(?<! ) #\d/gm;
const MESSAGE = 'YAML reads " #" as the start of a comment, which cuts this text short. Put it in quotes';

/** `text: Where is order #1042?` is valid YAML for "Where is order", and never what its author meant. */
export function commentMistakes(text: string, benchmark: Benchmark): Mistake[] {
  const cut = new Set([...text.matchAll(BEFORE_NUMBER_SIGN)].map(([, kept]) => kept?.trim()));
  if (cut.size === 0) return [];
  const texts = [
    ...benchmark.prompts.map((prompt, index) => ({ path: ['prompts', index, 'text'], value: prompt.text })),
    ...benchmark.prompts.flatMap(({ turns }, index) =>
      turns.slice(1).map((value) => ({ path: ['prompts', index, 'turns'], value })),
    ),
    ...ownAssertions(benchmark).map(({ path, assertion }) => ({
      path: [...path, 'value'],
      value: 'value' in assertion ? assertion.value : null,
    })),
  ];
  return texts
    .filter(({ value }) => typeof value === 'string' && cut.has(value))
    .map(({ path }) => ({ path, message: MESSAGE }));
}
