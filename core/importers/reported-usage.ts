import type { Usage } from '@/core/capture/capture';
import { asCount, consistentUsage, USAGE_KEYS, ZERO_USAGE } from '@/core/capture/usage';

/** Usage from whatever a log or a span holds under each count. What it does not itemise is zero. */
export function reportedUsage(counts: { [Key in keyof Usage]?: unknown }): Usage {
  const usage = { ...ZERO_USAGE };
  for (const key of USAGE_KEYS) usage[key] = asCount(Number(counts[key])) ?? 0;
  const cached = usage.cache_read_tokens + usage.cache_write_tokens;
  // The cache belongs inside the input, but some sources pass on Anthropic's counts as they are.
  if (cached > usage.input_tokens) usage.input_tokens += cached;
  return consistentUsage(usage);
}
