import { request as httpRequest, type IncomingHttpHeaders } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { needsProxy, outboundFetch } from '@/adapters/outbound';
import { LIMITS } from '@/core/limits';

export interface HttpAnswer {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

interface PostOptions {
  headers: Record<string, string | undefined>;
  timeoutMs: number;
  signal?: AbortSignal;
}

interface Post {
  method: 'POST';
  headers: Record<string, string>;
  signal: AbortSignal;
}

async function readText(body: AsyncIterable<Uint8Array> | null): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > LIMITS.documentBytes)
      throw new Error(`the reply is over the limit of ${LIMITS.documentBytes >> 20} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** On node:http, which costs no start-up time and a fraction of `fetch`'s time a call. */
function postDirectly(url: string, body: string, post: Post): Promise<HttpAnswer> {
  const send = url.startsWith('https:') ? httpsRequest : httpRequest;
  return new Promise((resolve, reject) => {
    const request = send(url, post, (response) => {
      const { statusCode: status = 0, headers } = response;
      readText(response).then((text) => resolve({ status, headers, text }), reject);
    });
    request.on('error', reject).end(body);
  });
}

async function postThroughProxy(url: string, body: string, post: Post): Promise<HttpAnswer> {
  const response = await outboundFetch(url, { ...post, body, redirect: 'manual' }).catch((error: Error) => {
    // All that `fetch` itself says is "fetch failed".
    throw error.cause ?? error;
  });
  const headers = Object.fromEntries(response.headers);
  return { status: response.status, headers, text: await readText(response.body) };
}

/** Redirects are not followed, so a key goes to no other host. */
export async function postJson(url: string, body: string, options: PostOptions): Promise<HttpAnswer> {
  const { timeoutMs, signal } = options;
  signal?.throwIfAborted();
  const headers: Post['headers'] = { 'content-type': 'application/json', 'user-agent': 'skillgauge' };
  for (const [name, value] of Object.entries(options.headers)) if (value) headers[name] = value;
  const ending = new AbortController();
  const cancel = (): void => ending.abort(signal?.reason);
  const timer = setTimeout(() => ending.abort(new Error(`timed out after ${timeoutMs / 1000} s`)), timeoutMs);
  signal?.addEventListener('abort', cancel);
  try {
    const send = needsProxy(url) ? postThroughProxy : postDirectly;
    return await send(url, body, { method: 'POST', headers, signal: ending.signal });
  } catch (error) {
    throw ending.signal.reason ?? error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
  }
}
