import { asNumber, asObject, type JsonObject } from '@/core/json';
import type { Usage } from '@/core/records/capture';
import { asCount, usageFrom } from '@/core/records/usage';

const TICKS_PER_USD = 1e10;

/** Vendors name one count in many ways, and some send a zero under the usual name beside it. */
function firstCount(...values: unknown[]): number {
  return asCount(values.find(asCount)) ?? 0;
}

/** Chat Completions and Responses count alike under different names, as do the many vendors that imitate them. */
export function readOpenAiUsage(usage: JsonObject): Usage | null {
  const prompt = asCount(usage.prompt_tokens ?? usage.input_tokens);
  const completion = asCount(usage.completion_tokens ?? usage.output_tokens);
  const total = asCount(usage.total_tokens);
  if (prompt === null && completion === null && total === null) return null;
  const details = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details);
  const read = firstCount(
    details.cached_tokens,
    usage.prompt_cache_hit_tokens,
    usage.num_cached_tokens,
    usage.cached_tokens,
    usage.cache_read_input_tokens,
  );
  let reasoning = firstCount(
    asObject(usage.completion_tokens_details ?? usage.output_tokens_details).reasoning_tokens,
    usage.reasoning_tokens,
  );
  let output = completion ?? 0;
  let input = prompt ?? Math.max(0, (total ?? 0) - output);
  let gap = Math.max(0, (total ?? 0) - input - output);

  // Grok on Azure counts the cache outside the prompt.
  if (read > input || (read > 0 && read === gap && reasoning !== gap)) {
    input += read;
    if (gap >= read && gap !== reasoning) gap -= read;
  }
  if (firstCount(usage.prompt_audio_seconds, details.audio_tokens) > 0 && gap !== reasoning) {
    // Mistral leaves audio out of the prompt.
    input += gap;
  } else if (gap > 0) {
    // Gemini and xAI leave thinking out of the completion.
    output += gap;
    if (completion !== null) reasoning = Math.max(reasoning, gap);
  } else if (total === null && reasoning > output) {
    output += reasoning;
  }

  const written = firstCount(
    details.cache_write_tokens,
    details.cache_creation_tokens,
    usage.cache_creation_input_tokens,
  );
  const forHour = firstCount(asObject(details.cache_creation_token_details).ephemeral_1h_input_tokens);
  return usageFrom({ input, read, written, forHour, output, reasoning });
}

/** What the vendor says that the call cost, in USD. */
export function reportedCost(usage: JsonObject): number | null {
  const ticks = asCount(usage.cost_in_usd_ticks);
  if (ticks !== null) return ticks / TICKS_PER_USD;
  const cost = asNumber(usage.cost) ?? asNumber(asObject(usage.cost).total_cost);
  if (cost === null || cost < 0) return null;
  if (usage.is_byok !== true) return cost;
  // With the user's own key, OpenRouter's `cost` is only its fee: the provider bills the rest.
  const upstream = asNumber(asObject(usage.cost_details).upstream_inference_cost);
  return upstream === null || upstream < 0 ? null : cost + upstream;
}
