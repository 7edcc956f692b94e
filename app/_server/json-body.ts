import { nestsTooDeep } from '@/core/dialects/nesting';
import { SkillgaugeError } from '@/core/errors';
import { formatBytes } from '@/core/format/number';
import { isObject, type JsonObject, tryParseJson } from '@/core/json';
import { LIMITS } from '@/core/limits';
import { requestBody } from './request-body';

/** A request's body as a JSON object, for the service to check. */
export async function jsonBody(request: Request): Promise<JsonObject> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of requestBody(request)) {
    bytes += chunk.length;
    if (bytes > LIMITS.documentBytes) {
      throw new SkillgaugeError('too_large', `The body is over the limit of ${formatBytes(LIMITS.documentBytes)}.`);
    }
    chunks.push(chunk);
  }
  const body = tryParseJson(new TextDecoder().decode(Buffer.concat(chunks)));
  if (!isObject(body)) throw new SkillgaugeError('invalid', 'The body must be a JSON object.');
  if (nestsTooDeep(body)) throw new SkillgaugeError('too_large', `The body nests over ${LIMITS.nesting} levels deep.`);
  return body;
}

/** The same for a call that may come without a body. */
export async function optionalJsonBody(request: Request): Promise<JsonObject> {
  const hasBody = request.headers.has('transfer-encoding') || Number(request.headers.get('content-length')) > 0;
  return hasBody ? jsonBody(request) : {};
}
