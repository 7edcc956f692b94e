import {
  type ConditionalPrice,
  calcPrice,
  findProvider,
  type ModelInfo,
  type ModelPrice,
  type Provider,
  updatePrices,
  waitForUpdate,
} from '@pydantic/genai-prices';
import { LRUCache } from 'lru-cache';
import { DAY_MS } from '@/core/time/time';
import { ADDED_PRICES, BEDROCK_REGIONAL, PRICES_CHECKED_ON } from './added-prices';
import { aliasesOf, bareName } from './model-names';
import { type Rates, ratesOf, scaleRates } from './rates';

interface Period {
  covers: (time: number) => boolean;
  prices: ModelPrice;
  rates: Rates | null;
}

interface Listing {
  periods: Period[];
  /** The rates that differ in a service tier, newest first, and when each was first recorded. */
  variants: { tier: string; since: number; prices: ModelPrice }[];
}

// calcPrice searches and validates its whole table on each call, so it is asked once a model.
const listings = new LRUCache<string, Listing>({ max: 5000 });
const providersByAddress = new LRUCache<string, { id: string | null }>({ max: 1000 });

const builtIn = waitForUpdate();

export interface UpdatedTable {
  updated_at: number;
  providers: Provider[];
}

let updated: UpdatedTable | null = null;

/** Where both have a model, that of `newer` stands. */
function mergeTables(newer: Provider[], older: Provider[]): Provider[] {
  const rest = new Map(older.map((provider) => [provider.id, provider]));
  const merged = newer.map((provider) => {
    const [before, ids] = [rest.get(provider.id), new Set(provider.models.map(({ id }) => id))];
    rest.delete(provider.id);
    return {
      ...before,
      ...provider,
      models: [...provider.models, ...(before?.models ?? []).filter(({ id }) => !ids.has(id))],
    };
  });
  return [...merged, ...rest.values()];
}

/** Joins a table to the built-in one for this process, or with null goes back to the built-in one alone. */
export async function setUpdatedTable(table: UpdatedTable | null): Promise<void> {
  const [own, given] = [(await builtIn) ?? [], table?.providers ?? []];
  // After an upgrade it is the built-in table that is newer.
  const isNewer = table !== null && table.updated_at >= Date.parse(PRICES_CHECKED_ON);
  updatePrices(({ setProviderData }) => setProviderData(isNewer ? mergeTables(given, own) : mergeTables(own, given)));
  updated = table;
  listings.clear();
  providersByAddress.clear();
}

export function updatedTable(): UpdatedTable | null {
  return updated;
}

export function tableUpdatedAt(): number | null {
  return updated?.updated_at ?? null;
}

function findModel(model: string, provider: string | null): ModelInfo | undefined {
  const names = aliasesOf(model);
  const vendor = model.includes('/') ? model.split('/').at(-2) : undefined;
  // Who served it, then who made it, then the vendor that its prefix names.
  for (const providerId of new Set([provider ?? undefined, undefined, vendor])) {
    for (const name of names) {
      const found = calcPrice({}, name, { providerId });
      if (found) return found.model;
    }
  }
  return undefined;
}

function coverage(constraint: ConditionalPrice['constraint']): Period['covers'] {
  if (!constraint) return () => true;
  if (constraint.type === 'start_date') {
    const start = Date.parse(constraint.start_date);
    return (time) => time >= start;
  }
  const timeOfDay = (time: number): number => ((time % DAY_MS) + DAY_MS) % DAY_MS;
  const from = Date.parse(`1970-01-01T${constraint.start_time}`);
  const length = timeOfDay(Date.parse(`1970-01-01T${constraint.end_time}`) - from);
  return (time) => timeOfDay(time - from) < length;
}

function variantsOf(found: ModelInfo | undefined): Listing['variants'] {
  return (found?.price_variants ?? [])
    .flatMap(({ when, constraint, prices }) => {
      const tier = Object.keys(when).length === 1 ? (when.service_tier ?? when.processing ?? when.speed) : undefined;
      const since = constraint?.type === 'start_date' ? Date.parse(constraint.start_date) : 0;
      return tier && constraint?.type !== 'time_of_date' ? { tier, since, prices } : [];
    })
    .sort((a, b) => b.since - a.since);
}

function listingOf(model: string, provider: string | null): Listing {
  const [name, found] = [bareName(model), findModel(model, provider)];
  // A reseller's entry for one version often matches the names of later ones too.
  const isKnown = found?.id.replaceAll('.', '-').includes(name.replaceAll('.', '-'));
  const added = isKnown ? undefined : ADDED_PRICES.get(name);
  // The table has Bedrock's own prices under its names. For a model that it lacks there, it gives the maker's.
  const isMakers = added !== undefined || /^gpt-(?:5\.[4-9]|6)/.test(found?.id ?? '');
  const isRegional = isMakers && /(?:^|\/)(?:(?!global)[a-z-]+\.)?(?:anthropic|openai)\./.test(model);
  const listed = added ?? found?.prices ?? [];
  const periods: ConditionalPrice[] = Array.isArray(listed) ? listed : [{ prices: listed }];
  return {
    periods: periods.map(({ constraint, prices }) => {
      // An entry with no token price is sold by the hour, the page or the seat; only its name can say that it is free.
      const rates = prices.input_mtok !== undefined || model.endsWith(':free') ? ratesOf(prices) : null;
      return {
        covers: coverage(constraint),
        prices,
        rates: rates && isRegional ? scaleRates(rates, BEDROCK_REGIONAL) : rates,
      };
    }),
    variants: added || isRegional ? [] : variantsOf(found),
  };
}

function periodAt({ periods }: Listing, time: number): Period | undefined {
  return periods.findLast((period) => period.covers(time)) ?? periods[0];
}

function tierRates(listing: Listing, tier: string, time: number): Rates | null {
  const variants = listing.variants.filter((variant) => variant.tier === tier);
  const variant = variants.find(({ since }) => since <= time) ?? variants.at(-1);
  const period = periodAt(listing, time);
  // The table dates a tier from when it was recorded. It holds before that, as far back as the standard price does.
  if (!variant || !period?.rates || (variant.since > time && periodAt(listing, variant.since) !== period)) return null;
  return ratesOf({ ...period.prices, ...variant.prices });
}

/** The table's rates of a model at a time, in the standard tier or another. Null if it has none. */
export function listedRates(model: string, provider: string | null, time: number, tier?: string): Rates | null {
  const key = `${provider}\n${model}`;
  let listing = listings.get(key);
  if (!listing) {
    listing = listingOf(model, provider);
    listings.set(key, listing);
  }
  return tier === undefined ? (periodAt(listing, time)?.rates ?? null) : tierRates(listing, tier, time);
}

/** The price table's name for the provider at a URL. */
export function providerOfUrl(url: string): string | null {
  const address = url.slice(0, 200);
  let provider = providersByAddress.get(address);
  if (!provider) {
    provider = { id: findProvider({ providerApiUrl: address })?.id ?? null };
    providersByAddress.set(address, provider);
  }
  return provider.id;
}
