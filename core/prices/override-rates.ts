import { aliasesOf, withoutSnapshot } from './model-names';
import type { PriceOverride } from './price-override';
import { type Rates, ratesOf } from './rates';

const ratesByOverride = new WeakMap<PriceOverride, Rates>();

/** The user's own price for a model. The most specific key wins: `provider/name`, the name, the name less its date. */
export function findOverride(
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

export function overrideRates(override: PriceOverride): Rates {
  let rates = ratesByOverride.get(override);
  if (!rates) {
    const { web_search, file_search, multipliers: _, ...tokens } = override;
    rates = ratesOf({
      ...Object.fromEntries(Object.entries(tokens).map(([kind, usd]) => [`${kind}_mtok`, usd])),
      web_searches_kcount: web_search,
      storage_searches_kcount: file_search,
    });
    ratesByOverride.set(override, rates);
  }
  return rates;
}
