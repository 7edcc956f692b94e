import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { ClientRequest, ModelAnswer, ModelCall, ModelClient } from '@/core/models/model-call';
import { LONGEST_WAIT_MS, planRetries, type Traffic } from '@/core/models/retry-plan';
import { adaptCalls } from './adapt-call';
import { type Attempt, attemptClientRequest } from './attempt-call';
import { findEndpoint } from './endpoint';

export interface ModelOptions {
  /** For one attempt. */
  timeout_seconds: number;
  max_retries: number;
  /** The variable with a coding client's own token, which then signs the calls in place of the provider's key. */
  token_variable?: string | null;
}

/** Where calls to a provider agree on when each may go. */
export interface RateLimits {
  /** Takes the provider's next turn, and says how far off it is. */
  takeTurnMs(provider: string, perMinute: number): Promise<number>;
  /** How much is left of a wait that the provider has asked for. */
  pauseLeftMs(provider: string): Promise<number>;
  pauseProvider(provider: string, ms: number): Promise<void>;
}

/**
 * A client for `provider/name`, or a bare name whose provider is evident. It throws at once if the provider is unknown
 * or its key is not set. Every call reaches the provider.
 */
export function createModelClient(
  model: string,
  { timeout_seconds, max_retries, token_variable }: ModelOptions,
  { takeTurnMs, pauseLeftMs, pauseProvider }: RateLimits,
): ModelClient {
  const endpoint = { ...findEndpoint(model, token_variable), timeoutMs: timeout_seconds * 1000 };
  const { name: provider, requests_per_minute } = endpoint.provider;
  const callAdapted = adaptCalls(endpoint);
  const traffic: Traffic = { served: 0, is_stalled: false };
  // One turn at a time, so that a run with many calls waiting cannot book the provider up ahead of the others.
  const inLine = pLimit(1);

  async function awaitTurn(signal?: AbortSignal): Promise<void> {
    for (;;) {
      signal?.throwIfAborted();
      const turn = requests_per_minute === null ? 0 : await takeTurnMs(provider, requests_per_minute);
      if (turn >= 1) await sleep(turn, undefined, { signal });
      const pause = await pauseLeftMs(provider);
      if (pause === 0) return;
      await sleep(pause, undefined, { signal });
    }
  }

  async function call(request: ModelCall | ClientRequest, signal?: AbortSignal): Promise<ModelAnswer> {
    let waited_ms = 0;

    async function persist(attemptOnce: () => Promise<Attempt>): Promise<Attempt> {
      const backoff = planRetries(max_retries, traffic);
      for (;;) {
        const asked = Date.now();
        await (requests_per_minute === null ? awaitTurn(signal) : inLine(awaitTurn, signal));
        waited_ms += Date.now() - asked;
        const attempt = await attemptOnce();
        const { retry } = attempt;
        if (attempt.answer.failure === null) Object.assign(traffic, { served: traffic.served + 1, is_stalled: false });
        if (retry?.after_ms && retry.after_ms <= LONGEST_WAIT_MS) await pauseProvider(provider, retry.after_ms);
        const delay = retry && backoff(retry, Math.random());
        if (delay === null) return attempt;
        await sleep(delay, undefined, { signal });
        if (retry?.is_rate_limit) waited_ms += Math.round(delay);
      }
    }

    const answer =
      'path' in request
        ? (await persist(() => attemptClientRequest(endpoint, request, signal))).answer
        : await callAdapted(request, persist, signal);
    return { ...answer, waited_ms };
  }

  return { model, call };
}
