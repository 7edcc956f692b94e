import { type ConditionalPrice, calcPrice, findProvider, type ModelInfo } from '@pydantic/genai-prices';
import { LRUCache } from 'lru-cache';
import { DAY_MS } from '@/core/format/time';
import { aliasesOf } from './model-names';
import { type Rates, ratesOf } from './rates';

interface Period {
  covers: (time: number) => boolean;
  rates: Rates | null;
}

// calcPrice searches and validates its whole table on each call, so it is asked once a model.
const periodsByModel = new LRUCache<string, Period[]>({ max: 5000 });
const providersByAddress = new LRUCache<string, { id: string | null }>({ max: 1000 });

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

function periodsOf(model: string, provider: string | null): Period[] {
  const listed = findModel(model, provider)?.prices ?? [];
  const periods: ConditionalPrice[] = Array.isArray(listed) ? listed : [{ prices: listed }];
  return periods.map(({ constraint, prices }) => ({
    covers: coverage(constraint),
    // An entry with no token price is sold by the hour, the page or the seat; only its name can say that it is free.
    rates: prices.input_mtok !== undefined || model.endsWith(':free') ? ratesOf(prices) : null,
  }));
}

/** The built-in rates of a model at a time, or null if it has none. */
export function listedRates(model: string, provider: string | null, time: number): Rates | null {
  const key = `${provider}\n${model}`;
  let periods = periodsByModel.get(key);
  if (!periods) {
    periods = periodsOf(model, provider);
    periodsByModel.set(key, periods);
  }
  return (periods.findLast((period) => period.covers(time)) ?? periods[0])?.rates ?? null;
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
