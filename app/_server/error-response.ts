import { logFault } from '@/adapters/log';
import { explainError } from '@/core/database-errors';
import { isSkillgaugeError } from '@/core/errors';
import { HTTP_STATUS } from '@/core/http-status';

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
