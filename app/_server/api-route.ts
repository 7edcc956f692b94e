import type { Actor } from '@/core/access/actor';
import { authenticateRequest } from './authenticate-request';
import { errorResponse } from './error-response';

export interface ApiCall<Params> {
  actor: Actor;
  request: Request;
  /** The path's dynamic segments. */
  params: Params;
  query: Record<string, string>;
}

type RouteHandler<Params> = (request: Request, context: { params: Promise<Params> }) => Promise<Response>;

/** Authenticates the caller, sends what the handler returns as JSON unless it is a Response, and shapes errors. */
export function apiRoute<Params = object>(handler: (call: ApiCall<Params>) => unknown): RouteHandler<Params> {
  return async (request, context) => {
    try {
      const actor = await authenticateRequest(request);
      const query = Object.fromEntries(new URL(request.url).searchParams);
      const answer = await handler({ actor, request, params: await context.params, query });
      return answer instanceof Response ? answer : Response.json(answer);
    } catch (error) {
      return errorResponse(error);
    }
  };
}
