import { isObject } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import { asCount, usageFrom } from '@/core/records/usage';

// Frameworks pass a provider's counts on under names of their own, and seldom say whether the cache is within the input
// or the reasoning within the output.

/** Each count, by its name in lower case without punctuation and without the words `token`, `count` and `details`. */
const NAMES = {
  input: /^(?:input|prompt)$/,
  output: /^(?:output|completion|candidates)$/,
  total: /^total$/,
  read: /^(?:input|prompt)?(?:cacheread|cached|cachedcontent|cachehit)(?:input|prompt)?$/,
  written: /^(?:input|prompt)?cache(?:creation|write)(?:input)?$/,
  forHour: /^cachecreationephemeral1hinput$/,
  reasoning: /^(?:output|completion)?(?:reasoning|thoughts|thinking)(?:output)?$/,
};

export type NamedCounts = Partial<Record<keyof typeof NAMES, number>>;

const FILLER = /tokens?|count|details?|[^a-z\d]/g;
const DEEPEST = 2;

/** The counts among these names and values, and within those values that are objects. The first of each stands. */
export function namedCounts(entries: [string, unknown][], counts: NamedCounts = {}, depth: number = 0): NamedCounts {
  for (const [name, value] of entries) {
    if (isObject(value) && depth < DEEPEST) {
      const inner = Object.entries(value).map(([key, held]): [string, unknown] => [`${name}.${key}`, held]);
      namedCounts(inner, counts, depth + 1);
    }
    const count = asCount(value);
    if (count === null) continue;
    const bare = name.toLowerCase().replace(FILLER, '');
    const key = (Object.keys(NAMES) as (keyof NamedCounts)[]).find((known) => NAMES[known].test(bare));
    if (key) counts[key] ??= count;
  }
  return counts;
}

/**
 * Null without a count of the input. The total, where there is one, shows what was counted apart; so does a part that
 * is larger than its whole. `cacheApart` says that the input is known to leave the cache out, as Anthropic's does.
 */
export function usageOfCounts(counts: NamedCounts, cacheApart: boolean = false): Usage | null {
  const { total, read = 0, written = 0, forHour = 0 } = counts;
  let { output = 0, reasoning = 0 } = counts;
  let input = counts.input ?? (total !== undefined && counts.output !== undefined ? total - output : -1);
  if (input < 0) return null;
  let gap = Math.max(0, (total ?? 0) - input - output);
  const cached = read + written;
  if (cacheApart || cached > input || (gap !== reasoning && (gap === cached || gap === cached + reasoning))) {
    input += cached;
    if (gap >= cached && gap !== reasoning) gap -= cached;
  }
  if (gap > 0 && !cacheApart) {
    output += gap;
    if (counts.output !== undefined) reasoning = Math.max(reasoning, gap);
  } else if (reasoning > output) output += reasoning;
  return usageFrom({ input, read, written, forHour, output, reasoning });
}
