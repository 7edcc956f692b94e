import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isApiPath } from './guard-request';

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

export function setSecurityHeaders(request: IncomingMessage, response: ServerResponse): void {
  const policy = isApiPath(request) ? `${NOTHING}; form-action 'none'` : pagePolicy();
  response.setHeaders(HEADERS).setHeader('content-security-policy', policy);
  // No download or answer may outlast a session in the browser's cache. Next says the same of each page.
  if (isApiPath(request)) response.setHeader('cache-control', 'no-store');
  // Next gives its scripts the nonce that it finds here.
  request.headers['content-security-policy'] = policy;
}
