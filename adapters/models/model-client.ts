import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelAnswer, ModelCall, ModelClient } from '@/core/models/model-call';
import { backoffMs } from '@/core/models/retry-delay';
import { attemptCall } from './attempt-call';
import { findEndpoint } from './endpoint';

export interface ModelOptions {
  /** For one attempt. */
  timeout_seconds: number;
  max_retries: number;
}

/** A provider that asks for a longer wait has run out of quota for the hour or the day. */
const LONGEST_WAIT_MS = 5 * 60_000;

/**
 * A client for `provider/name`, or a bare name whose provider is evident. It throws at once if the provider is unknown
 * or its key is not set. Nothing is cached: every call reaches the provider.
 */
export function openModel(model: string, { timeout_seconds, max_retries }: ModelOptions): ModelClient {
  const endpoint = findEndpoint(model);
  // A `retry-after` speaks for the account, so it holds back every call and not only the one that got it.
  let pausedUntil = 0;

  async function call(request: ModelCall, signal?: AbortSignal): Promise<ModelAnswer> {
    for (let attempt = 0; ; attempt++) {
      while (Date.now() < pausedUntil) await sleep(pausedUntil - Date.now(), undefined, { signal });
      const { answer, retry } = await attemptCall(endpoint, request, timeout_seconds * 1000, signal);
      if (!retry || attempt >= max_retries || (retry.after_ms ?? 0) > LONGEST_WAIT_MS) return answer;
      if (retry.after_ms === null) await sleep(backoffMs(attempt, Math.random()), undefined, { signal });
      else pausedUntil = Math.max(pausedUntil, Date.now() + retry.after_ms);
    }
  }

  return { model, call };
}
