import { toUsd } from '@/core/prices/money';
import { priceCall } from '@/core/prices/price-call';
import type { PriceOverride } from '@/core/prices/price-override';
import type { Exchange, Usage } from '@/core/records/capture';
import { consistentUsage, ZERO_USAGE } from '@/core/records/usage';

/** A prompt from its start: what was read from the cache, what was written to it, and the rest. */
export type PromptPrice = { tokens: number; usd_per_token: number }[];

/** Null where the call has no price. */
export function promptPrice(call: Exchange, overrides: Record<string, PriceOverride>): PromptPrice | null {
  if (!call.usage?.input_tokens) return [];
  const usage = consistentUsage(call.usage);
  const { input_tokens: all, cache_read_tokens: read, cache_write_tokens: written } = usage;
  const billing = call.billing && { service_tier: call.billing.service_tier, region: call.billing.region };
  // The whole prompt is priced each way, so that it stays in its long-context tier.
  const rate = (cache: Partial<Usage>): number | null => {
    const alone = { ...ZERO_USAGE, input_tokens: all, ...cache };
    const cost = priceCall({ ...call, usage: alone, cost_usd: null, inner_calls: [], billing }, overrides);
    return cost && toUsd(cost.cost_pico) / all;
  };
  const plain = rate({});
  if (plain === null) {
    return call.cost_usd === null
      ? null
      : [{ tokens: all, usd_per_token: call.cost_usd / (all + usage.output_tokens) }];
  }
  const forAnHour = written && Math.round((all * usage.cache_write_1h_tokens) / written);
  return [
    { tokens: read, usd_per_token: read && (rate({ cache_read_tokens: all }) ?? plain) },
    {
      tokens: written,
      usd_per_token: written && (rate({ cache_write_tokens: all, cache_write_1h_tokens: forAnHour }) ?? plain),
    },
    { tokens: all - read - written, usd_per_token: plain },
  ];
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
