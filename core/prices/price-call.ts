import type { Billable, Usage } from '@/core/records/capture';
import { addUsage } from '@/core/records/usage';
import { type Rated, ratesOfCall } from './call-rates';
import { toPico } from './money';
import type { PriceGap } from './price-gap';
import type { PriceOverride } from './price-override';
import { type Cost, costAt } from './rates';

/** A call, and the sampling within it that is billed on its own. */
function partsOf(call: Billable): [Rated, Usage][] {
  const { usage, inner_calls, billing } = call;
  if (!usage) return [];
  if (!inner_calls?.length) return [[call, usage]];
  const own = inner_calls.reduce((rest, inner) => addUsage(rest, inner.usage, -1), usage);
  const inner = inner_calls.map(({ model, usage }): [Rated, Usage] => {
    const isOwnModel = model === null || model === call.model;
    // Searches are paid for once, and fast mode is that of the call's own model.
    const service_tier = isOwnModel || billing?.service_tier !== 'fast' ? billing?.service_tier : undefined;
    const part = { ...call, billing: billing && { service_tier, region: billing.region } };
    return [isOwnModel ? part : { ...part, model, request: undefined }, usage];
  });
  return [[call, own], ...inner];
}

function computedCost(call: Billable, overrides: Record<string, PriceOverride>): Cost | null {
  let total: Cost | null = null;
  for (const [part, usage] of partsOf(call)) {
    const rates = ratesOfCall(part, overrides);
    const cost = 'missing' in rates ? null : costAt(rates, usage, part.billing);
    if (!cost) return null;
    if (total) {
      cost.cost_pico += total.cost_pico;
      cost.uncached_cost_pico = (cost.uncached_cost_pico ?? 0n) + (total.uncached_cost_pico ?? 0n);
    }
    total = cost;
  }
  return total;
}

/** A reported cost, else the user's price, else the built-in one of the call's date. Null means unpriced. */
export function priceCall(call: Billable, overrides: Record<string, PriceOverride>): Cost | null {
  const computed = computedCost(call, overrides);
  if (call.cost_usd === null) return computed;
  return { cost_pico: toPico(call.cost_usd), uncached_cost_pico: computed?.uncached_cost_pico ?? null };
}

/** The prices that these calls lack, each once. */
export function priceGaps(calls: Billable[], overrides: Record<string, PriceOverride>): PriceGap[] {
  const parts = calls.filter(({ cost_usd }) => cost_usd === null).flatMap(partsOf);
  const gaps = parts.map(([part]) => ratesOfCall(part, overrides)).filter((rates) => 'missing' in rates);
  return [...new Map(gaps.map((gap) => [JSON.stringify(gap), gap])).values()];
}
