import { apiRoute, errorResponse } from '@/app/_server/api-route';
import { SkillgaugeError } from '@/core/errors';
import type { Operation } from './operation';
import { OPERATIONS } from './operations';

interface Route {
  /** The path as Next would write it, such as `/api/v1/runs/[id]`. Metrics and logs name a request by this. */
  page: string;
  pattern: RegExp;
  operations: Operation[];
}

/** One for each path. Those without parameters come first, so that `/captures/counts` is not read as an id. */
export const ROUTES: Route[] = [...new Set(OPERATIONS.map(({ path }) => path))]
  .sort((a, b) => a.split('{').length - b.split('{').length)
  .map((path) => ({
    page: path.replace(/\{(\w+)\}/g, '[$1]'),
    pattern: new RegExp(`^${path.replaceAll('.', '\\.').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}/?$`),
    operations: OPERATIONS.filter((operation) => operation.path === path),
  }));

const notFound = apiRoute(({ request }) => {
  const call = `${request.method} ${new URL(request.url).pathname}`;
  throw new SkillgaugeError('not_found', `There is no ${call}. /api/v1/openapi.json lists the API.`);
});

function answerOptions(route: Route | undefined): Response {
  const methods = route?.operations.map(({ method }) => method) ?? ['get', 'post', 'put', 'patch', 'delete'];
  const allowed = [...methods, 'options', ...(methods.includes('get') ? ['head'] : [])];
  return new Response(null, { status: 204, headers: { allow: allowed.sort().join(', ').toUpperCase() } });
}

/** Answers any request under `/api` or `/v1`, with the operation that has its path and method. */
export async function routeRequest(request: Request): Promise<Response> {
  const { pathname } = new URL(request.url);
  const route = ROUTES.find(({ pattern }) => pattern.test(pathname));
  if (request.method === 'OPTIONS') return answerOptions(route);
  if (!route) return notFound(request);

  const method = request.method === 'HEAD' ? 'get' : request.method.toLowerCase();
  const operation = route.operations.find((candidate) => candidate.method === method);
  // `shapeWrongMethod` in cli/serving adds the body, as it does to the 405 of Next's own routes.
  if (!operation) return new Response(null, { status: 405 });
  if (operation.open) return operation.handler().then((answer) => Response.json(answer), errorResponse);

  return apiRoute((call) => {
    const segments = Object.entries(route.pattern.exec(pathname)?.groups ?? {});
    const params = Object.fromEntries(segments.map(([name, value]) => [name, decodeURIComponent(value)]));
    return operation.handler({ ...call, params });
  })(request);
}
