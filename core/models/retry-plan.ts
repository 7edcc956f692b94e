import { backoffMs } from './retry-delay';

/** What a failed attempt says of the next. */
export interface RetryHint {
  /** The wait that the provider asked for. */
  after_ms: number | null;
  is_rate_limit: boolean;
}

/** A provider that asks for a longer wait has run out of quota for the hour or the day. */
export const LONGEST_WAIT_MS: number = 5 * 60_000;

/** Most rate limits are for a minute. Three retries cover a few seconds, and nine about that minute. */
const RATE_LIMIT_FACTOR = 3;

/** How a model's calls are faring, all together. */
export interface Traffic {
  served: number;
  /** A call has used up its retries on a rate limit, and none has been served since. */
  is_stalled: boolean;
}

/**
 * For one call: takes each failed attempt, and gives the time to back off before the next, or null to give up. A wait
 * that the provider asked for is not part of that time, since it holds back every call.
 */
export function planRetries(max_retries: number, traffic: Traffic): (hint: RetryHint, jitter: number) => number | null {
  let faults = 0;
  let limits = 0;
  let served = traffic.served;
  return ({ after_ms, is_rate_limit }, jitter) => {
    if ((after_ms ?? 0) > LONGEST_WAIT_MS) return null;
    if (!is_rate_limit) return faults++ >= max_retries ? null : after_ms === null ? backoffMs(faults - 1, jitter) : 0;

    // While other calls get through, this one has only to wait for its turn.
    if (traffic.served > served) limits = Math.min(limits, Math.max(0, max_retries - 1));
    served = traffic.served;
    const attempt = limits++;
    if (attempt >= max_retries * (traffic.is_stalled ? 1 : RATE_LIMIT_FACTOR)) {
      traffic.is_stalled = true;
      return null;
    }
    if (after_ms === null) return backoffMs(attempt, jitter);
    // Hints that have proved too short, as they do when others share the account, are added to.
    return attempt < max_retries ? 0 : backoffMs(attempt - max_retries, jitter);
  };
}
