import type { Billable } from '@/core/records/capture';
import { byMediaKind, MEDIA, MEDIA_KINDS, type MediaKind } from '@/core/records/media';
import { MULTIPLIERS, SEARCH_FEES } from './added-prices';
import { aliasesOf, bareName, isBedrockName, withoutSnapshot } from './model-names';
import { toPico } from './money';
import type { PriceGap } from './price-gap';
import type { PriceOverride } from './price-override';
import { listedRates } from './price-table';
import { type Rates, ratesOf, scaleRate, scaleRates } from './rates';

const ratesByOverride = new WeakMap<PriceOverride, Rates>();

/** The user's own price for a model. The most specific key wins: `provider/name`, the name, the name less its date. */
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

function overrideRates(override: PriceOverride): Rates {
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

/** All that the rates of a call depend on. */
export type Rated = Pick<Billable, 'model' | 'request' | 'provider' | 'timestamp' | 'billing'>;

interface Lookup {
  model: string;
  time: number;
  own: PriceOverride | undefined;
  listed(tier?: string): Rates | null;
}

function multiplierOf({ model, time, own }: Lookup, name: string): number | undefined {
  if (own?.multipliers && Object.hasOwn(own.multipliers, name)) return own.multipliers[name];
  const bare = bareName(model);
  return MULTIPLIERS.find(
    ([models, factors, since = time]) => time >= since && models.test(bare) && Object.hasOwn(factors, name),
  )?.[1][name];
}

function inTier(standard: Rates, lookup: Lookup, tier: string): Rates | null {
  const { own, listed } = lookup;
  const published = own?.multipliers && Object.hasOwn(own.multipliers, tier) ? null : listed(tier);
  if (published && !own) return published;
  // The user's price is a standard rate, which a tier changes in the same proportion as the list price.
  const [to, from] = [published?.at(-1)?.input, listed()?.at(-1)?.input];
  const factor = to && from ? Number(to) / Number(from) : multiplierOf(lookup, tier);
  return factor === undefined ? null : scaleRates(standard, factor);
}

function withSearchFees(rates: Rates, { model, listed }: Lookup): Rates {
  const usual = SEARCH_FEES.find(([models]) => models.test(bareName(model)))?.[1];
  const fee = (kind: 'web_search' | 'file_search'): bigint | null =>
    rates[0]?.[kind] ?? listed()?.[0]?.[kind] ?? (usual?.[kind] === undefined ? null : toPico(usual[kind]) * 1000n);
  const fees = { web_search: fee('web_search'), file_search: fee('file_search') };
  return rates.map((tier) => ({ ...tier, ...fees }));
}

/** The name of the multiplier that sets a kind's rate, such as `output_audio`. */
const multiplierName = (kind: MediaKind): string => kind.replace(/_tokens$/, '');

/** A medium costs its published multiple of text, whichever price, tier or region has set the rate of text. */
function withMediaRates(rates: Rates, lookup: Lookup): Rates {
  const standard = lookup.listed()?.at(-1);
  return rates.map((tier) => ({
    ...tier,
    media: byMediaKind((kind) => {
      const { part_of } = MEDIA[kind];
      const factor = multiplierOf(lookup, multiplierName(kind));
      if (factor !== undefined) return scaleRate(tier[part_of], factor);
      const published = standard?.media[kind];
      return published && standard[part_of] ? (tier[part_of] * published) / standard[part_of] : undefined;
    }),
  }));
}

/** Many models read media at the price of text. None writes them at that price, and no model made for audio hears at it. */
function needsOwnRate(kind: MediaKind, model: string): boolean {
  return MEDIA[kind].part_of === 'output' || (kind === 'input_audio_tokens' && /audio|realtime/i.test(model));
}

/** The rates of a call in its tier and region, or which of its prices is not known. */
export function ratesOfCall(call: Rated, overrides: Record<string, PriceOverride>): Rates | PriceGap {
  const { provider, billing } = call;
  const requested = call.request?.model ?? null;
  const model = call.model ?? requested;
  if (model === null) return { model, missing: 'model' };
  const own =
    findOverride(model, provider, overrides) ??
    // A deployment or an alias is known to its user by the name that they request.
    (requested !== null && requested !== model ? findOverride(requested, provider, overrides) : undefined);
  const time = call.timestamp ?? Date.now();
  // Bedrock's price depends on the prefix of the name that was requested, which its reply leaves out.
  const sold = requested && isBedrockName(requested) && bareName(requested) === bareName(model) ? requested : model;
  const listed: Lookup['listed'] = (tier) => listedRates(sold, provider, time, tier);
  let rates = own ? overrideRates(own) : listed();
  if (!rates) return { model, missing: 'model' };
  if (!billing) return rates;

  const lookup = { model, time, own, listed };
  const { service_tier, region, web_searches, file_searches } = billing;
  if (service_tier) rates = inTier(rates, lookup, service_tier);
  if (!rates) return { model, missing: 'service_tier', name: service_tier };
  const regional = region ? multiplierOf(lookup, region) : 1;
  if (regional === undefined) return { model, missing: 'region', name: region };
  rates = withSearchFees(scaleRates(rates, regional), lookup);
  if (billing.cache_write_12h_tokens) {
    const factor = multiplierOf(lookup, 'cache_write_12h');
    if (factor === undefined) return { model, missing: 'cache_write_12h_tokens', name: 'cache_write_12h' };
    rates = rates.map((tier) => ({ ...tier, cache_write_12h: scaleRate(tier.input, factor) }));
  }
  const media = MEDIA_KINDS.filter((kind) => billing[kind]);
  if (media.length > 0) rates = withMediaRates(rates, lookup);
  const known = rates[0]?.media ?? {};
  const unknown = media.find((kind) => !own && known[kind] === undefined && needsOwnRate(kind, model));
  if (unknown) return { model, missing: unknown, name: multiplierName(unknown) };
  if (web_searches && rates[0]?.web_search === null) return { model, missing: 'web_searches' };
  return file_searches && rates[0]?.file_search === null ? { model, missing: 'file_searches' } : rates;
}
