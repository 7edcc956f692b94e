import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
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

async function readText(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > LIMITS.documentBytes)
      throw new Error(`the reply is over the limit of ${LIMITS.documentBytes >> 20} MB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/**
 * On node:http, which costs no start-up time and a fraction of `fetch`'s time a call. Redirects are not followed, so a
 * key goes to no other host.
 */
export function postJson(url: string, body: string, { headers, timeoutMs, signal }: PostOptions): Promise<HttpAnswer> {
  const send = url.startsWith('https:') ? httpsRequest : httpRequest;
  const given = Object.fromEntries(Object.entries(headers).filter(([, value]) => value));
  let timer: NodeJS.Timeout;
  return new Promise<HttpAnswer>((resolve, reject) => {
    const options = {
      method: 'POST',
      signal,
      headers: { ...given, 'content-type': 'application/json', 'user-agent': 'skillgauge' },
    };
    const request = send(url, options, (response) => {
      readText(response).then(
        (text) => resolve({ status: response.statusCode ?? 0, headers: response.headers, text }),
        reject,
      );
    });
    timer = setTimeout(() => request.destroy(new Error(`timed out after ${timeoutMs / 1000} s`)), timeoutMs);
    request.on('error', reject).end(body);
  }).finally(() => clearTimeout(timer));
}
