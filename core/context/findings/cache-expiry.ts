import { sum } from '@/core/arithmetic';
import type { PricedCall } from '@/core/context/priced-call';
import { formatCents } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import { groupBy } from '@/core/group-by';
import { HOUR_MS } from '@/core/time/time-range';
import { findingOfCalls, type WeighedCall } from './call-costs';
import type { Charge, ChargedFinding } from './charges';
import type { Finding } from './finding';

export interface Expiry extends WeighedCall {
  /** Since the call before it in its conversation. */
  pause_ms: number;
}

const BEFORE_A_BREAK =
  'Before a long break, compact the session while its cache is still warm. After one, start a new session unless the history is needed.';

const CACHES = {
  minutes: 'Five-minute caches that expired',
  hour: 'One-hour caches that expired',
  automatic: 'Automatic caches that expired',
} as const;

/** The call wrote its history back into the kind of cache that its client asks for. */
function cacheOf({ usage }: PricedCall): keyof typeof CACHES {
  return usage?.cache_write_1h_tokens ? 'hour' : usage?.cache_write_tokens ? 'minutes' : 'automatic';
}

const costOf = (expiries: Charge[]): number => sum(expiries.map(({ usd }) => usd));

function adviceFor(name: string, all: Charge[]): string {
  if (name === CACHES.hour) return `These calls already use the one-hour cache. ${BEFORE_A_BREAK}`;
  if (name === CACHES.automatic)
    return `${BEFORE_A_BREAK} In your own agents, ask for longer retention where the provider has it, such as OpenAI’s “prompt_cache_retention”.`;
  const short = all.filter(({ pause_ms = 0 }) => pause_ms <= HOUR_MS);
  if (costOf(short) < costOf(all) / 4)
    return `Most of this came after pauses that outlast any cache. ${BEFORE_A_BREAK}`;
  return `Turn on the one-hour cache where people pause often (“promptCacheTtl”: “1h” in Claude Code’s settings, or “ttl”: “1h” in the API). It would have avoided ${formatCents(costOf(short))} of this, but it makes every cache write cost 60% more. ${BEFORE_A_BREAK}`;
}

/** What the finding of that name says of these expiries. */
export function describeExpiries(name: string, expiries: Charge[]): Pick<Finding, 'summary' | 'next_step'> {
  const sessions = new Set(expiries.map(({ session }) => session)).size;
  const long = expiries.filter(({ pause_ms = 0 }) => pause_ms > HOUR_MS).length;
  return {
    summary: `${plural(expiries.length, 'call')} in ${plural(sessions, 'session')} came after a pause, found the cache gone, and paid for the history again. The pause was over an hour for ${formatCount(long)} of them. Only the cost beyond a cache read is counted.`,
    next_step: adviceFor(name, expiries),
  };
}

/** The sum of the `cache_expired` signals, with one finding for each kind of cache. */
export function findCacheExpiry(team: string, expiries: Expiry[]): ChargedFinding[] {
  return [...groupBy(expiries, cacheOf)].flatMap(([cache, calls]) =>
    findingOfCalls(
      team,
      cache,
      calls,
      ({ missed, expiry_usd, pause_ms }) => ({ tokens: missed, usd: expiry_usd, details: { pause_ms } }),
      (charges) => ({ kind: 'cache_expiry', name: CACHES[cache], ...describeExpiries(CACHES[cache], charges) }),
    ),
  );
}
