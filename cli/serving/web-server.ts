import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { graceMs } from '@/adapters/env';
import { gracefulClose } from '@/adapters/graceful-close';
import { PATH_HEADER, PEER_HEADER } from '@/core/access/request-headers';
import { sendError, shapeWrongMethod } from './api-errors';
import { guardRequest, isApiPath } from './guard-request';
import { listen } from './listen';

const HEADERS = new Map([
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'same-origin'],
  ['x-content-type-options', 'nosniff'],
  ['x-dns-prefetch-control', 'off'],
  ['x-frame-options', 'DENY'],
]);

const NOTHING = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'";

/** Bars and dialogs need inline styles, which can call nobody, since images and fonts come from here alone. */
function pagePolicy(): string {
  return [
    NOTHING,
    `script-src 'nonce-${randomBytes(16).toString('base64')}' 'strict-dynamic'`,
    "style-src 'self' 'unsafe-inline'",
    ...['img-src', 'font-src', 'connect-src', 'form-action'].map((directive) => `${directive} 'self'`),
  ].join('; ');
}

function setSecurityHeaders(request: IncomingMessage, response: ServerResponse): void {
  const policy = isApiPath(request) ? `${NOTHING}; form-action 'none'` : pagePolicy();
  response.setHeaders(HEADERS).setHeader('content-security-policy', policy);
  // No download or answer may outlast a session in the browser's cache. Next says the same of each page.
  if (isApiPath(request)) response.setHeader('cache-control', 'no-store');
  // Next gives its scripts the nonce that it finds here.
  request.headers['content-security-policy'] = policy;
}

/** How long a connection may carry nothing at all. An upload that keeps moving has no time limit. */
const SILENCE_MS = 10 * 60_000;

export interface WebServer {
  port: number;
  /** Requests wait until this is called, so that the first answer means that everything is up. */
  answerWith(handler: RequestListener): void;
  close(): Promise<void>;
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

/** An upload that was refused halfway would stay paused: its sender might never read why, nor the server stop in time. */
function discardRest(request: IncomingMessage): void {
  if (!request.complete) request.unpipe().removeAllListeners('data').removeAllListeners('readable').resume();
}

export async function startWebServer(host: string, wantedPort: number): Promise<WebServer> {
  let answerWith: WebServer['answerWith'] = () => {};
  const handler = new Promise<RequestListener>((resolve) => {
    answerWith = resolve;
  });
  // The keep-alive outlasts that of clients and proxies, so that it is they who close an idle connection.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 75_000 }, async (request, response) => {
    setSecurityHeaders(request, response);
    const refusal = guardRequest(request, host);
    if (refusal) return sendError(response, 'forbidden', refusal);
    const path = request.url?.split('?')[0] ?? '';
    if (!isWellEncoded(path)) return sendError(response, 'invalid', 'The path is not valid percent-encoded UTF-8.');
    if (/^\/(api|v1)\//.test(path)) shapeWrongMethod(request, response);
    Object.assign(request.headers, { [PEER_HEADER]: request.socket.remoteAddress ?? '', [PATH_HEADER]: request.url });
    response.once('finish', () => discardRest(request));
    (await handler)(request, response);
  }).setTimeout(SILENCE_MS);
  const endRequests = gracefulClose(server);

  return {
    port: await listen(server, host, wantedPort, '--port'),
    answerWith,
    close: () => endRequests(graceMs()),
  };
}
