import { useEffect, useState } from 'react';
import { messageOf } from '@/core/errors';
import { asObject, asText } from '@/core/json';

/** The message of an API error's body, or what is known if a proxy in between answered instead. */
export function apiErrorMessage(status: number, body: unknown): string {
  if (status === 401) return 'You are signed out. Sign in in a new tab, then try again.';
  return asText(asObject(asObject(body).error).message) ?? `The server answered with HTTP ${status}.`;
}

/** Reads from our API with the dashboard's cookie, and throws what a person should be told. */
export async function fetchJson<Value>(url: string, signal?: AbortSignal): Promise<Value> {
  const response = await fetch(url, { signal }).catch(() => {
    throw new Error('The server cannot be reached.');
  });
  if (response.ok) return response.json();
  throw new Error(apiErrorMessage(response.status, await response.json().catch(() => null)));
}

export interface Fetched<Value> {
  value?: Value;
  error?: string;
  /** The answer is that of an earlier URL. It stays until the next arrives, so that nothing flickers. */
  stale: boolean;
  retry: () => void;
}

/** Asks again whenever `url` or `revision` changes. */
export function useFetched<Value>(url: string, revision?: unknown): Fetched<Value> {
  const [answer, setAnswer] = useState<{ url: string; value?: Value; error?: string }>();
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    const request = new AbortController();
    fetchJson<Value>(url, request.signal).then(
      (value) => setAnswer({ url, value }),
      (error: unknown) => request.signal.aborted || setAnswer({ url, error: messageOf(error) }),
    );
    return () => request.abort();
  }, [url, revision, attempt]);

  function retry(): void {
    setAnswer(undefined);
    setAttempt(attempt + 1);
  }
  return { value: answer?.value, error: answer?.error, stale: answer?.url !== url, retry };
}
