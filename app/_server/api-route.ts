import type { Actor } from '@/core/access/actor';
import { authenticateRequest } from './authenticate-request';
import { errorResponse } from './error-response';

export interface ApiCall {
  actor: Actor;
  request: Request;
  query: Record<string, string>;
}

/** Authenticates the caller, sends what the handler returns as JSON unless it is a Response, and shapes errors. */
export function apiRoute(handler: (call: ApiCall) => unknown): (request: Request) => Promise<Response> {
  return async (request) => {
    try {
      const actor = await authenticateRequest(request);
      const query = Object.fromEntries(new URL(request.url).searchParams);
      const answer = await handler({ actor, request, query });
      return answer instanceof Response ? answer : Response.json(answer);
    } catch (error) {
      return errorResponse(error);
    }
  };
}
