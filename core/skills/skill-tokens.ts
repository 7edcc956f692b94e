import type { TokenCounter } from '@/core/count-tokens';
import { formatCount } from '@/core/format/number';
import { listingEntry } from './listing';
import type { SkillSnapshot } from './skill';

export interface SkillTokens {
  /** Its name and description, paid on every call. */
  listing: number;
  /** Its SKILL.md, paid on every call after a load. */
  body: number;
}

export function skillTokens(
  skill: Pick<SkillSnapshot, 'name' | 'description' | 'text'>,
  count: TokenCounter,
): SkillTokens {
  return { listing: count(listingEntry(skill)), body: count(skill.text.replaceAll('\r\n', '\n')) };
}

/**
 * Such as `Tokens: listing 31 (unchanged), body 580 → 1,020 (+440).` A version from traffic is compared with the other's
 * frontmatter in place of its own, so with `seen` only the change is known.
 */
export function describeTokenChange({
  from,
  to,
  seen,
}: {
  from: SkillTokens;
  to: SkillTokens;
  seen?: boolean;
}): string {
  const parts = (['listing', 'body'] as const).map((part) => {
    const change = to[part] - from[part];
    const signed = `${change > 0 ? '+' : ''}${formatCount(change)}`;
    if (seen) return `${part} ${change === 0 ? 'unchanged' : signed}`;
    if (change === 0) return `${part} ${formatCount(to[part])} (unchanged)`;
    return `${part} ${formatCount(from[part])} → ${formatCount(to[part])} (${signed})`;
  });
  return `Tokens: ${parts.join(', ')}.`;
}
