import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';
import { publicUrl } from '@/adapters/env';
import { PATH_HEADER, PEER_HEADER } from '@/core/access/request-headers';
import { isLocalUrl, isLoopback } from '@/core/loopback';
import { sendError, shapeWrongMethod } from './api-errors';
import { listen } from './listen';

/** How long a connection may carry nothing at all. An upload that keeps moving has no time limit. */
const SILENCE_MS = 10 * 60_000;
const CLOSE_GRACE_MS = 1000;

export interface WebServer {
  port: number;
  /** Requests wait until this is called, so that the first answer means that everything is up. */
  answerWith(handler: RequestListener): void;
  close(): Promise<void>;
}

/** On loopback, any other name is a web page that has pointed its own DNS at this machine. */
function isOurHost(host: string): boolean {
  const url = `http://${host}`;
  return isLocalUrl(url) || (URL.parse(url)?.hostname ?? '') === URL.parse(publicUrl() ?? '')?.hostname;
}

/** Next takes a path that it cannot decode for a fault of its own. */
function isWellEncoded(path: string): boolean {
  try {
    decodeURIComponent(path);
    return true;
  } catch {
    return false;
  }
}

export async function startWebServer(host: string, wantedPort: number): Promise<WebServer> {
  let answerWith: WebServer['answerWith'] = () => {};
  const handler = new Promise<RequestListener>((resolve) => {
    answerWith = resolve;
  });
  // The keep-alive outlasts that of clients and proxies, so that it is they who close an idle connection.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 75_000 }, async (request, response) => {
    if (isLoopback(host) && !isOurHost(request.headers.host ?? '')) {
      const message = 'Open Skillgauge as 127.0.0.1 or localhost, or set SKILLGAUGE_URL to the address that you use.';
      return sendError(response, 'forbidden', message);
    }
    const path = request.url?.split('?')[0] ?? '';
    if (!isWellEncoded(path)) return sendError(response, 'invalid', 'The path is not valid percent-encoded UTF-8.');
    if (/^\/(api|v1)\//.test(path)) shapeWrongMethod(request, response);
    Object.assign(request.headers, { [PEER_HEADER]: request.socket.remoteAddress ?? '', [PATH_HEADER]: request.url });
    (await handler)(request, response);
  }).setTimeout(SILENCE_MS);

  return {
    port: await listen(server, host, wantedPort, '--port'),
    answerWith,
    async close() {
      await Promise.race([once(server.close(), 'close'), delay(CLOSE_GRACE_MS)]);
      server.closeAllConnections();
    },
  };
}
