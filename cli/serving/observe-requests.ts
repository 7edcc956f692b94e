import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { log } from '@/adapters/log';
import { measure } from '@/adapters/metrics/measure';
import { packagePath } from '@/adapters/package-files';

const METHODS = new Set(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE']);
const CLIENT_LEFT = 499;

type Routes = { page: string; regex: string }[];
type RoutesManifest = Record<'staticRoutes' | 'dynamicRoutes', Routes>;

/** Names a request by the pattern of its route, so that no id, name or token is ever counted or logged. */
function routeFinder(): (url: string) => string {
  const manifest: RoutesManifest = JSON.parse(readFileSync(packagePath('.next', 'routes-manifest.json'), 'utf8'));
  // Next sees the whole API as one route, so the build lists the API's paths in a file of their own.
  const api: Routes = JSON.parse(readFileSync(packagePath('dist', 'api-routes.json'), 'utf8'));
  const routes = [{ page: '/_next', regex: '^/_next/' }, ...api, ...manifest.staticRoutes, ...manifest.dynamicRoutes];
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
