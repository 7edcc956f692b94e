import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { log } from '@/adapters/log';
import { measure } from '@/adapters/metrics/measure';
import { packagePath } from '@/adapters/package-files';

const METHODS = new Set(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE']);
const CLIENT_LEFT = 499;

type RoutesManifest = Record<'staticRoutes' | 'dynamicRoutes', { page: string; regex: string }[]>;

/** Names a request by the pattern that Next serves it with, so that no id, name or token is ever counted or logged. */
function routeFinder(): (url: string) => string {
  const manifest: RoutesManifest = JSON.parse(readFileSync(packagePath('.next', 'routes-manifest.json'), 'utf8'));
  const routes = [{ page: '/_next', regex: '^/_next/' }, ...manifest.staticRoutes, ...manifest.dynamicRoutes];
  const patterns = routes.map(({ page, regex }) => ({ page, pattern: new RegExp(regex) }));
  return (url) => {
    const [path = ''] = url.split('?');
    return patterns.find(({ pattern }) => pattern.test(path))?.page ?? 'other';
  };
}

/** Counts, times and logs the dashboard's requests. */
export function observeRequests(handler: RequestListener): RequestListener {
  const routeOf = routeFinder();
  return (request, response) => {
    const start = performance.now();
    const route = routeOf(request.url ?? '');
    const method = METHODS.has(request.method ?? '') ? String(request.method) : 'other';
    response.once('close', () => {
      const elapsedMs = performance.now() - start;
      const labels = { method, route, status: response.headersSent ? response.statusCode : CLIENT_LEFT };
      measure('http_requests_total', labels);
      measure('http_request_seconds', { route }, elapsedMs / 1000);
      log.debug('A request ended.', { ...labels, duration_ms: Math.round(elapsedMs) });
    });
    handler(request, response);
  };
}
