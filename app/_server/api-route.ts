import { publicUrl } from '@/adapters/env';
import { logFault } from '@/adapters/log';
import type { Actor } from '@/core/access/actor';
import { comesFrom, onlyReads } from '@/core/access/cross-site';
import { explainError } from '@/core/database-errors';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import { HTTP_STATUS } from '@/core/http-status';
import { authenticateKey } from '@/services/access/authenticate-key';
import { authenticateSession } from '@/services/access/sessions';

/** `{error: {code, message}}`. The details of a fault of ours go to the log, not to the caller. */
export function errorResponse(thrown: unknown): Response {
  const error = explainError(thrown);
  if (!isSkillgaugeError(error)) {
    logFault(error);
    const message = "Something went wrong. The server's log has the details.";
    return Response.json({ error: { code: 'internal', message } }, { status: 500 });
  }
  const { code, message } = error;
  const headers = code === 'unauthenticated' ? { 'www-authenticate': 'Bearer' } : undefined;
  return Response.json({ error: { code, message } }, { status: HTTP_STATUS[code], headers });
}

/** A bearer key if the request has one, else the dashboard's cookie. */
async function authenticateRequest({ headers, method }: Request): Promise<Actor> {
  const key = headers.get('authorization')?.match(/^Bearer +(\S+)$/i)?.[1];
  if (key) return authenticateKey(key);
  const actor = await authenticateSession(headers);
  if (!actor) {
    const advice = 'Send "Authorization: Bearer <key>". `skillgauge keys create --team NAME` makes one.';
    throw new SkillgaugeError('unauthenticated', `This call needs a key. ${advice}`);
  }
  const ours = [headers.get('host'), URL.parse(publicUrl() ?? '')?.host];
  if (!onlyReads(method) && !comesFrom(headers.get('origin'), ours)) {
    throw new SkillgaugeError('forbidden', "Only the dashboard's own pages may make changes with its cookie.");
  }
  return actor;
}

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
