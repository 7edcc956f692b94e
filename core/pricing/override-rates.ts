import { aliasesOf, withoutSnapshot } from './model-names';
import type { PriceOverride } from './price-override';
import { type Rates, ratesOf } from './rates';

const ratesByOverride = new WeakMap<PriceOverride, Rates>();

function findOverride(
  model: string,
  provider: string | null,
  overrides: Record<string, PriceOverride>,
): PriceOverride | undefined {
  const keys = Object.keys(overrides);
  if (keys.length === 0) return undefined;
  if (provider === null && Object.hasOwn(overrides, model)) return overrides[model];
  const byName = new Map(keys.map((key) => [key.toLowerCase(), overrides[key]]));
  const names = aliasesOf(provider === null ? model : `${provider}/${model}`);
  const name = [...names, ...names.map(withoutSnapshot)].find((candidate) => byName.has(candidate));
  return name === undefined ? undefined : byName.get(name);
}

/** The user's own rates for a model. The most specific key wins: `provider/name`, the name, the name less its date. */
export function overrideRates(
  model: string,
  provider: string | null,
  overrides: Record<string, PriceOverride>,
): Rates | null {
  const override = findOverride(model, provider, overrides);
  if (!override) return null;
  let rates = ratesByOverride.get(override);
  if (!rates) {
    rates = ratesOf(Object.fromEntries(Object.entries(override).map(([kind, usd]) => [`${kind}_mtok`, usd])));
    ratesByOverride.set(override, rates);
  }
  return rates;
}
