import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { errorRedactor } from '@/core/connectors/hide-secrets';
import type { RemoteEndpoint } from '@/core/connectors/resolve-connector';
import { digest } from '@/core/digest';
import { messageOf } from '@/core/errors';
import type { Redact } from '@/core/secrets/redact-values';
import { fetchWithinOrigin, loginFetch } from './login-fetch';

const RELAYED_HEADER = /^(accept|content-type|last-event-id|retry-after|mcp-.*)$/;

export interface Relay {
  /** What a client is given in place of the server. Its key is good for this relay alone. */
  endpoint: RemoteEndpoint;
  close(): Promise<void>;
}

function relayed(headers: Iterable<[string, unknown]>): Record<string, string> {
  return Object.fromEntries(
    [...headers].flatMap(([name, value]) => (RELAYED_HEADER.test(name) ? [[name, String(value)]] : [])),
  );
}

/** Line by line, since a token may be split between two chunks, and an event must not wait for the next. */
async function* redactLines(body: ReadableStream<Uint8Array> | null, redact: Redact): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = '';
  for await (const chunk of body ?? []) {
    const text = decoder.decode(chunk, { stream: true });
    const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    if (end > 0) yield redact(rest + text.slice(0, end));
    rest = (end > 0 ? '' : rest) + text.slice(end);
  }
  yield redact(rest);
}

/**
 * Lets a coding client use a server that Skillgauge has logged in to. The client never holds a token, so none can
 * reach its shell or its model, and the token is renewed however long the session lasts.
 */
export async function openRelay(name: string, server: RemoteEndpoint): Promise<Relay> {
  const login = loginFetch(name, server);
  const authorization = `Bearer ${randomBytes(24).toString('hex')}`;

  async function relay(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const given = request.headers.authorization ?? '';
    if (!timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(authorization))))
      return void response.writeHead(403).end();
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const answer = await fetchWithinOrigin(login.fetch, server.url, {
      method: request.method,
      headers: { ...server.headers, ...relayed(Object.entries(request.headers)) },
      body: request.method === 'POST' ? new Uint8Array(await buffer(request)) : undefined,
      signal: gone.signal,
    });
    response.writeHead(answer.status, relayed(answer.headers)).flushHeaders();
    await pipeline(redactLines(answer.body, login.redact), response);
  }

  const listener = createServer((request, response) => {
    relay(request, response).catch((error: unknown) => {
      if (response.headersSent) return void response.destroy();
      // Not 401, on which the client would try to log in to the relay.
      response
        .writeHead(502, { 'content-type': 'text/plain' })
        .end(errorRedactor(server)(login.redact(messageOf(error))));
    });
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return {
    endpoint: {
      url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}/mcp`,
      headers: { Authorization: authorization },
    },
    async close() {
      listener.close().closeAllConnections();
      await login.settle();
    },
  };
}
