import type { Usage } from './capture';

export const ZERO_USAGE: Readonly<Usage> = {
  input_tokens: 0,
  cache_read_tokens: 0,
  cache_write_tokens: 0,
  cache_write_1h_tokens: 0,
  output_tokens: 0,
  reasoning_tokens: 0,
};

export const USAGE_KEYS = Object.keys(ZERO_USAGE) as (keyof Usage)[];

/** A token count, as a number or in digits, or null for anything that cannot be one. */
export function asCount(value: unknown): number | null {
  if (typeof value === 'string') return /^\d{1,15}$/.test(value) ? Number(value) : null;
  return typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? Math.round(value) : null;
}

export function addUsage(a: Usage, b: Usage, sign: 1 | -1 = 1): Usage {
  const sum = { ...a };
  for (const key of USAGE_KEYS) sum[key] = Math.max(0, a[key] + sign * b[key]);
  return sum;
}

/** Counts under short names. `read` and `written` are of the cache, and `forHour` is the part written for an hour. */
type Counts = Record<'input' | 'output', number> &
  Partial<Record<'read' | 'written' | 'forHour' | 'reasoning', number>>;

/** A usage with no part above its whole. */
export function usageFrom({ input, output, read = 0, written = 0, forHour = 0, reasoning = 0 }: Counts): Usage {
  const cache_read_tokens = Math.min(read, input);
  const cache_write_tokens = Math.min(written, input - cache_read_tokens);
  return {
    input_tokens: input,
    cache_read_tokens,
    cache_write_tokens,
    cache_write_1h_tokens: Math.min(forHour, cache_write_tokens),
    output_tokens: output,
    reasoning_tokens: Math.min(reasoning, output),
  };
}

/** The same counts with no part above its whole. */
export function consistentUsage(usage: Usage): Usage {
  const { input_tokens: input, output_tokens: output, reasoning_tokens: reasoning } = usage;
  const { cache_read_tokens: read, cache_write_tokens: written, cache_write_1h_tokens: forHour } = usage;
  return usageFrom({ input, read, written, forHour, output, reasoning });
}

/** The counts that a record gives, and none of those that it leaves out. */
export function givenCounts(given: Partial<Usage> | undefined): Partial<Usage> | null {
  let counts: Partial<Usage> | null = null;
  if (!given) return counts;
  for (const key of USAGE_KEYS) {
    const count = asCount(given[key]);
    if (count === null) continue;
    counts ??= {};
    counts[key] = count;
  }
  return counts;
}

/** Given counts stand as they are; the parts that they leave to the body shrink to fit them. */
export function overrideUsage(usage: Usage | null, counts: Partial<Usage>): Usage {
  return { ...consistentUsage({ ...(usage ?? ZERO_USAGE), ...counts }), ...counts };
}
