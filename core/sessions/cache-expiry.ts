import { priceCall } from '@/core/prices/price-call';
import type { PriceOverride } from '@/core/prices/price-override';
import type { Usage } from '@/core/records/capture';
import type { SessionCall, Signal } from './session';

/** Providers keep a cache for at least this long after its last use. */
const IDLE_MS = 5 * 60_000;
const LEAST_TOKENS = 10_000;
/** Clients drop old reasoning, so the same history may come back a little shorter. */
const SAME_HISTORY = 0.9;

/** What the call cost more than it would have with `missed` more tokens read from the cache. */
function extraCost(
  call: SessionCall,
  usage: Usage,
  missed: number,
  prices: Record<string, PriceOverride>,
): bigint | null {
  const written = Math.max(0, usage.cache_write_tokens - missed);
  const warm = {
    ...usage,
    cache_read_tokens: usage.cache_read_tokens + missed,
    cache_write_tokens: written,
    cache_write_1h_tokens: Math.min(usage.cache_write_1h_tokens, written),
  };
  const { model, provider, billing } = call;
  const [paid, least] = [usage, warm].map(
    (counts) =>
      priceCall({ model, provider, billing, timestamp: +call.timestamp, usage: counts, cost_usd: null }, prices)
        ?.cost_pico,
  );
  return paid === undefined || least === undefined ? null : paid - least;
}

/** The calls of one conversation that came after a pause, and had to send most of a cached history again. */
export function expiredCaches<Call extends SessionCall>(
  calls: readonly Call[],
  prices: Record<string, PriceOverride>,
): Signal<Call>[] {
  const answered = calls.filter(({ usage }) => usage?.input_tokens);
  if (!answered.some(({ usage }) => usage?.cache_read_tokens || usage?.cache_write_tokens)) return [];
  return answered.flatMap((call, at) => {
    const before = answered[at - 1];
    const { usage } = call;
    if (!before?.usage || !usage || before.model !== call.model) return [];
    const history = before.usage.input_tokens;
    const tokens = Math.min(history, usage.input_tokens) - usage.cache_read_tokens;
    const hasExpired =
      +call.timestamp - +before.timestamp - (before.duration_ms ?? 0) > IDLE_MS &&
      usage.input_tokens >= SAME_HISTORY * history &&
      usage.cache_read_tokens < history / 2 &&
      tokens >= LEAST_TOKENS &&
      !call.events?.some(({ type, when }) => type === 'compacted' && !when);
    return hasExpired ? { kind: 'cache_expired', call, tokens, cost_pico: extraCost(call, usage, tokens, prices) } : [];
  });
}
