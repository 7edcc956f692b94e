import { asObject, asText } from '@/core/json';

/** The message of an API error's body, or what is known if a proxy in between answered instead. */
export function apiErrorMessage(status: number, body: unknown): string {
  if (status === 401) return 'You are signed out. Sign in in a new tab, then try again.';
  return asText(asObject(asObject(body).error).message) ?? `The server answered with HTTP ${status}.`;
}
