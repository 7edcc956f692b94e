import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { ClientRequest, ModelAnswer, ModelCall, ModelClient } from '@/core/models/model-call';
import { backoffMs } from '@/core/models/retry-delay';
import { attemptCall, attemptClientRequest } from './attempt-call';
import { findEndpoint } from './endpoint';
import { pauseLeftMs, pauseProvider, takeTurnMs } from './provider-turns';

export interface ModelOptions {
  /** For one attempt. */
  timeout_seconds: number;
  max_retries: number;
  /** The variable with a coding client's own token, which then signs the calls in place of the provider's key. */
  token_variable?: string | null;
}

/** A provider that asks for a longer wait has run out of quota for the hour or the day. */
const LONGEST_WAIT_MS = 5 * 60_000;

/**
 * A client for `provider/name`, or a bare name whose provider is evident. It throws at once if the provider is unknown
 * or its key is not set. Nothing is cached: every call reaches the provider.
 */
export function openModel(model: string, { timeout_seconds, max_retries, token_variable }: ModelOptions): ModelClient {
  const endpoint = findEndpoint(model, token_variable);
  const { provider, requests_per_minute } = endpoint;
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
    for (let attempt = 0; ; attempt++) {
      const asked = Date.now();
      await (requests_per_minute === null ? awaitTurn(signal) : inLine(awaitTurn, signal));
      waited_ms += Date.now() - asked;
      const { answer, retry } = await ('path' in request
        ? attemptClientRequest(endpoint, request, timeout_seconds * 1000, signal)
        : attemptCall(endpoint, request, timeout_seconds * 1000, signal));
      const isWorthWaiting = retry !== null && (retry.after_ms ?? 0) <= LONGEST_WAIT_MS;
      if (isWorthWaiting && retry.after_ms) await pauseProvider(provider, retry.after_ms);
      if (!isWorthWaiting || attempt >= max_retries) return { ...answer, waited_ms };
      if (retry.after_ms === null) await sleep(backoffMs(attempt, Math.random()), undefined, { signal });
    }
  }

  return { model, call };
}
