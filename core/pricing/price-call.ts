import type { Billable, Usage } from '@/core/capture/capture';
import { addUsage } from '@/core/capture/usage';
import { toPico } from './money';
import { overrideRates } from './override-rates';
import type { PriceOverride } from './price-override';
import { listedRates } from './price-table';
import { type Cost, costAt } from './rates';

function costOf(call: Billable, usage: Usage, overrides: Record<string, PriceOverride>): Cost | null {
  const requested = call.request?.model ?? null;
  const model = call.model ?? requested;
  if (model === null) return null;
  const rates =
    overrideRates(model, call.provider, overrides) ??
    // A deployment or an alias is known to its user by the name that they request.
    (requested !== null && requested !== model ? overrideRates(requested, call.provider, overrides) : null) ??
    // Claude's reply on Bedrock leaves out the inference profile, which sets the price.
    listedRates(requested?.startsWith('global.') ? requested : model, call.provider, call.timestamp ?? Date.now());
  return rates && costAt(rates, usage);
}

function computedCost(call: Billable, overrides: Record<string, PriceOverride>): Cost | null {
  if (!call.usage) return null;
  if (!call.inner_calls?.length) return costOf(call, call.usage, overrides);
  const own = call.inner_calls.reduce((rest, inner) => addUsage(rest, inner.usage, -1), call.usage);
  const total = { cost_pico: 0n, uncached_cost_pico: 0n };
  for (const { model, usage } of [{ model: null, usage: own }, ...call.inner_calls]) {
    const cost = costOf(model === null ? call : { ...call, model, request: undefined }, usage, overrides);
    if (!cost) return null;
    total.cost_pico += cost.cost_pico;
    total.uncached_cost_pico += cost.uncached_cost_pico ?? 0n;
  }
  return total;
}

/** A reported cost, else the user's price, else the built-in one of the call's date. Null means unpriced. */
export function priceCall(call: Billable, overrides: Record<string, PriceOverride>): Cost | null {
  const computed = computedCost(call, overrides);
  if (call.cost_usd === null) return computed;
  return { cost_pico: toPico(call.cost_usd), uncached_cost_pico: computed?.uncached_cost_pico ?? null };
}
