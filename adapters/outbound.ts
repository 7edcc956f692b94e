import { isLoopback } from '@/core/loopback';

const PROXY_VARIABLES = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'];

/** A model may think for many minutes before its first byte, so only the caller decides when to give up. */
export const NO_TIME_LIMIT = { headersTimeout: 0, bodyTimeout: 0 };

export function hasProxy(): boolean {
  return PROXY_VARIABLES.some((name) => process.env[name]);
}

/** Whether the environment's proxy applies to an address. Its agent looks at `NO_PROXY` itself. */
export function needsProxy(url: string | URL): boolean {
  return hasProxy() && !isLoopback(new URL(url).hostname);
}

let proxiedFetch: Promise<typeof fetch> | undefined;

/** undici is slow to load, and most machines have no proxy. */
async function openProxy(): Promise<typeof fetch> {
  const undici = await import('undici');
  const dispatcher = new undici.EnvHttpProxyAgent(NO_TIME_LIMIT);
  // The package and Node each declare the same standard types.
  const send = undici.fetch as unknown as (url: unknown, init: object) => Promise<Response>;
  return (url, init) => send(url, { ...init, dispatcher });
}

/** `fetch`, through the company's proxy where the environment names one, which Node's own does not follow. */
export async function outboundFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  if (!needsProxy(url)) return fetch(url, init);
  proxiedFetch ??= openProxy();
  return (await proxiedFetch)(url, init);
}
