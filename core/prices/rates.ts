import type { ModelPrice } from '@pydantic/genai-prices';
import type { Billing, Usage } from '@/core/records/capture';
import { byMediaKind, MEDIA, MEDIA_KINDS, type MediaKind } from '@/core/records/media';
import { consistentUsage } from '@/core/records/usage';
import { toPico } from './money';

/** Picodollars per million tokens (or requests, or searches), for prompts of more than `above` tokens. */
interface Tier {
  above: number;
  input: bigint;
  cache_read: bigint;
  cache_write: bigint;
  cache_write_1h: bigint;
  cache_write_12h: bigint;
  output: bigint;
  reasoning: bigint;
  request: bigint;
  /** Null where no fee is known. */
  web_search: bigint | null;
  file_search: bigint | null;
  /** Media without a rate here pay that of text. */
  media: Partial<Record<MediaKind, bigint>>;
}

/** Highest tier first. */
export type Rates = Tier[];

export interface Cost {
  cost_pico: bigint;
  /** What the call would have cost with a cold cache and no cache writes; null if only a reported cost is known. */
  uncached_cost_pico: bigint | null;
}

function tierOf(prices: ModelPrice, above: number): Tier {
  const rate = (key: string): bigint | undefined => {
    const price = prices[key];
    if (price === undefined) return undefined;
    if (typeof price === 'number') return toPico(price);
    return toPico(price.tiers.findLast((tier) => tier.start <= above)?.price ?? price.base);
  };
  const perThousand = (key: string): bigint | null => {
    const pico = rate(key);
    return pico === undefined ? null : pico * 1000n;
  };
  const input = rate('input_mtok') ?? 0n;
  const output = rate('output_mtok') ?? 0n;
  const cacheWrite = rate('cache_write_mtok') ?? input;
  return {
    above,
    input,
    cache_read: rate('cache_read_mtok') ?? input,
    cache_write: cacheWrite,
    cache_write_1h: rate('cache_write_1h_mtok') ?? cacheWrite,
    cache_write_12h: cacheWrite,
    output,
    reasoning: rate('output_reasoning_mtok') ?? output,
    request: perThousand('requests_kcount') ?? 0n,
    web_search: perThousand('web_searches_kcount'),
    file_search: perThousand('storage_searches_kcount'),
    media: byMediaKind((kind) => rate(MEDIA[kind].listed)),
  };
}

export function ratesOf(prices: ModelPrice): Rates {
  const starts = Object.values(prices).flatMap((price) =>
    typeof price === 'object' ? price.tiers.map((tier) => tier.start) : [],
  );
  return [...new Set([-1, ...starts])].sort((a, b) => b - a).map((above) => tierOf(prices, above));
}

function perMillion(amount: bigint): bigint {
  return (amount + 500_000n) / 1_000_000n;
}

const TOKEN_RATES = [
  'input',
  'cache_read',
  'cache_write',
  'cache_write_1h',
  'cache_write_12h',
  'output',
  'reasoning',
] as const;

export function scaleRate(rate: bigint, factor: number): bigint {
  return perMillion(rate * BigInt(Math.round(factor * 1e6)));
}

/** Multiplies the rates of tokens. Fees stay as they are. */
export function scaleRates(rates: Rates, factor: number): Rates {
  return rates.map((tier) => {
    const scaled = { ...tier, media: byMediaKind((kind) => tier.media[kind] && scaleRate(tier.media[kind], factor)) };
    for (const key of TOKEN_RATES) scaled[key] = scaleRate(tier[key], factor);
    return scaled;
  });
}

/** What media tokens cost beyond the same number of text tokens, as they were billed and with a cold cache. */
function mediaSurcharge(
  tier: Tier,
  billing: Billing,
  text: Record<'input' | 'cache_read' | 'output', number>,
): [bigint, bigint] {
  let [billed, uncached] = [0n, 0n];
  for (const kind of MEDIA_KINDS) {
    const { part_of } = MEDIA[kind];
    const count = Math.min(billing[kind] ?? 0, text[part_of]);
    text[part_of] -= count;
    const extra = (tier.media[kind] ?? tier[part_of]) - tier[part_of];
    billed += BigInt(count) * extra;
    uncached +=
      BigInt(count) * (part_of === 'cache_read' ? (tier.media.input_audio_tokens ?? tier.input) - tier.input : extra);
  }
  return [billed, uncached];
}

/** The whole prompt, cached or not, picks one tier for all the call's tokens. No part is billed past its whole. */
export function costAt(rates: Rates, usage: Usage, billing?: Billing): Cost | null {
  const tier = rates.find(({ above }) => usage.input_tokens > above);
  if (!tier) return null;
  const {
    cache_read_tokens: read,
    cache_write_tokens: written,
    cache_write_1h_tokens: writtenForHour,
    reasoning_tokens: reasoning,
  } = consistentUsage(usage);
  const writtenForHalfDay = Math.min(billing?.cache_write_12h_tokens ?? 0, written - writtenForHour);
  const prompt =
    BigInt(usage.input_tokens - read - written) * tier.input +
    BigInt(read) * tier.cache_read +
    BigInt(written - writtenForHour - writtenForHalfDay) * tier.cache_write +
    BigInt(writtenForHalfDay) * tier.cache_write_12h +
    BigInt(writtenForHour) * tier.cache_write_1h;
  const searches = billing
    ? BigInt(billing.web_searches ?? 0) * (tier.web_search ?? 0n) +
      BigInt(billing.file_searches ?? 0) * (tier.file_search ?? 0n)
    : 0n;
  const rest =
    BigInt(usage.output_tokens - reasoning) * tier.output +
    BigInt(reasoning) * tier.reasoning +
    tier.request +
    searches;
  const [media, uncachedMedia] = billing
    ? mediaSurcharge(tier, billing, {
        input: usage.input_tokens - read - written,
        cache_read: read,
        output: usage.output_tokens - reasoning,
      })
    : [0n, 0n];
  return {
    cost_pico: perMillion(prompt + media + rest),
    uncached_cost_pico: perMillion(BigInt(usage.input_tokens) * tier.input + uncachedMedia + rest),
  };
}
