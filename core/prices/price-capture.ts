import type { Billable, ReplayedPart } from '@/core/records/capture';
import { toUsd } from './money';
import { priceCall } from './price-call';
import type { PriceOverride } from './price-override';

export interface CaptureCost {
  cost_pico: bigint | null;
  uncached_cost_pico: bigint | null;
}

/** Prices each call alone. One billed call without a price leaves the whole unpriced, since a part would mislead. */
export function priceCapture(calls: Billable[], overrides: Record<string, PriceOverride>): CaptureCost {
  const billed = calls.filter(({ usage, cost_usd }) => usage !== null || cost_usd !== null);
  const prices = billed.map((call) => priceCall(call, overrides));
  const sum = (key: keyof CaptureCost): bigint | null => {
    let total: bigint | null = null;
    for (const price of prices) {
      const amount = price?.[key] ?? null;
      if (amount === null) return null;
      total = (total ?? 0n) + amount;
    }
    return total;
  };
  return { cost_pico: sum('cost_pico'), uncached_cost_pico: sum('uncached_cost_pico') };
}

/** With what its calls would have cost. */
export function priceReplayed(
  { calls, verdicts, reused }: Pick<ReplayedPart, 'calls' | 'verdicts' | 'reused'>,
  overrides: Record<string, PriceOverride>,
): ReplayedPart {
  const { cost_pico, uncached_cost_pico } = priceCapture(calls, overrides);
  const usd = (pico: bigint | null): number | null => (calls.length === 0 ? 0 : pico === null ? null : toUsd(pico));
  return { calls, cost_usd: usd(cost_pico), uncached_cost_usd: usd(uncached_cost_pico), verdicts, reused };
}
