import { asArray, asObject, asText, type JsonObject } from '@/core/json';
import type { InnerCall, Usage } from '@/core/records/capture';
import { asCount, consistentUsage } from '@/core/records/usage';

/** Anthropic's `input_tokens` is only the part of the prompt that the cache had nothing to do with. */
export function readMessagesUsage(usage: JsonObject): Usage | null {
  const uncached = asCount(usage.input_tokens);
  const output = asCount(usage.output_tokens);
  if (uncached === null && output === null) return null;
  const read = asCount(usage.cache_read_input_tokens) ?? 0;
  const lifetimes = asObject(usage.cache_creation);
  const forHour = asCount(lifetimes.ephemeral_1h_input_tokens) ?? 0;
  const written =
    asCount(usage.cache_creation_input_tokens) ?? forHour + (asCount(lifetimes.ephemeral_5m_input_tokens) ?? 0);
  return consistentUsage({
    input_tokens: (uncached ?? 0) + read + written,
    cache_read_tokens: read,
    cache_write_tokens: written,
    cache_write_1h_tokens: forHour,
    output_tokens: output ?? 0,
    reasoning_tokens: asCount(asObject(usage.output_tokens_details).thinking_tokens) ?? 0,
  });
}

/** The iterations that are billed although the top-level counts leave them out. */
export function innerCalls(usage: JsonObject): InnerCall[] {
  return asArray(usage.iterations).flatMap((item) => {
    const iteration = asObject(item);
    const omitted = iteration.type === 'compaction' || iteration.type === 'advisor_message';
    const counts = omitted ? readMessagesUsage(iteration) : null;
    return counts ? [{ model: asText(iteration.model), usage: counts }] : [];
  });
}
