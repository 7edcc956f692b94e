import { sum } from '@/core/arithmetic';
import { ratesOfCall } from '@/core/prices/call-rates';
import { toUsd } from '@/core/prices/money';
import type { PriceOverride } from '@/core/prices/price-override';
import { costAt } from '@/core/prices/rates';
import type { Billable, Usage } from '@/core/records/capture';
import { consistentUsage, ZERO_USAGE } from '@/core/records/usage';

/** A prompt past this size is a long one. Clients work well below it, and no provider's higher price starts before it. */
export const LONG_PROMPT_TOKENS = 128_000;

interface Band {
  tokens: number;
  usd_per_token: number;
  /** The part of that rate which is charged only because the prompt is long. */
  surcharge: number;
}

/** A prompt from its start: what was read from the cache, what was written to it, and the rest. */
export type PromptPrice = Band[];

/** Null where the call has no price. */
export function promptPrice(call: Billable, overrides: Record<string, PriceOverride>): PromptPrice | null {
  if (!call.usage?.input_tokens) return [];
  const usage = consistentUsage(call.usage);
  const { input_tokens: all, cache_read_tokens: read, cache_write_tokens: written } = usage;
  const billing = call.billing && { service_tier: call.billing.service_tier, region: call.billing.region };
  const rates = ratesOfCall({ ...call, billing }, overrides);
  if ('missing' in rates) {
    return call.cost_usd === null
      ? null
      : [{ tokens: all, usd_per_token: call.cost_usd / (all + usage.output_tokens), surcharge: 0 }];
  }
  // The whole prompt is priced each way, so that it stays in its long-context tier.
  const band = (tokens: number, cache: (size: number) => Partial<Usage>): Band => {
    const rate = (size: number): number =>
      toUsd(costAt(rates, { ...ZERO_USAGE, input_tokens: size, ...cache(size) })?.cost_pico ?? 0n) / size;
    const usd_per_token = rate(all);
    const isTiered = all > LONG_PROMPT_TOKENS && rates.length > 1;
    return { tokens, usd_per_token, surcharge: isTiered ? Math.max(usd_per_token - rate(LONG_PROMPT_TOKENS), 0) : 0 };
  };
  const forAnHour = written && usage.cache_write_1h_tokens / written;
  return [
    band(read, (size) => ({ cache_read_tokens: size })),
    band(written, (size) => ({ cache_write_tokens: size, cache_write_1h_tokens: Math.round(size * forAnHour) })),
    band(all - read - written, () => ({})),
  ];
}

export function promptCost(price: PromptPrice | null): number {
  return sum((price ?? []).map(({ tokens, usd_per_token }) => tokens * usd_per_token));
}

export function scalePrice(price: PromptPrice, factor: number): PromptPrice {
  return price.map(({ tokens, usd_per_token, surcharge }) => ({
    tokens,
    usd_per_token: usd_per_token * factor,
    surcharge: surcharge * factor,
  }));
}

/** The share of the list price that was paid. It is under 1 where a source stated a lower cost. */
export function paidShare(listed_usd: number, cost_pico: bigint | null): number {
  return cost_pico === null || listed_usd === 0 ? 1 : Math.min(toUsd(cost_pico) / listed_usd, 1);
}

/** Caches hold a prompt's start, so what a stretch costs depends on where it stands. Past the end nothing is cached. */
export function stretchCost(price: PromptPrice, start: number, tokens: number): number {
  let [from, usd] = [0, 0];
  for (const [index, band] of price.entries()) {
    const to = index === price.length - 1 ? Number.POSITIVE_INFINITY : from + band.tokens;
    usd += Math.max(Math.min(to, start + tokens) - Math.max(from, start), 0) * band.usd_per_token;
    from = to;
  }
  return usd;
}

/** The bands with their first `tokens` taken out. */
function withoutFirst(bands: Band[], tokens: number): Band[] {
  let left = tokens;
  return bands.map((band) => {
    const taken = Math.min(left, band.tokens);
    left -= taken;
    return { ...band, tokens: band.tokens - taken };
  });
}

export interface DividedPrompt {
  /** The tokens past `LONG_PROMPT_TOKENS`, and what the prompt would have cost less without them. */
  long_tokens: number;
  long_usd: number;
  /** The part of `long_usd` that is a higher price for a long prompt. */
  surcharge_usd: number;
  /** What is left for the prompt's contents to account for. */
  rest: PromptPrice;
}

/**
 * Divides a prompt's cost so that no part of it has two explanations. What the `missed` tokens cost over a cache read
 * is the expired cache's. Of the remainder, what the prompt's length added is the long history's.
 */
export function dividePrompt(price: PromptPrice, missed: number): DividedPrompt {
  const [read, ...uncached] = price;
  const sizeOf = (bands: Band[]): number => sum(bands.map(({ tokens }) => tokens));
  const moved = Math.min(missed, sizeOf(uncached));
  const warm = read ? [{ ...read, tokens: read.tokens + moved }, ...withoutFirst(uncached, moved)] : [];
  const long_tokens = Math.max(sizeOf(warm) - LONG_PROMPT_TOKENS, 0);
  if (long_tokens === 0) return { long_tokens, long_usd: 0, surcharge_usd: 0, rest: warm };
  const surchargeOn = (bands: Band[]): number => sum(bands.map(({ tokens, surcharge }) => tokens * surcharge));
  // A compaction drops the oldest history, which is the cheapest to carry.
  const kept = withoutFirst(warm, long_tokens);
  const [whole, short] = [promptCost(warm), promptCost(kept) - surchargeOn(kept)];
  const rest = scalePrice(warm, whole && short / whole);
  return { long_tokens, long_usd: whole - short, surcharge_usd: surchargeOn(warm), rest };
}
