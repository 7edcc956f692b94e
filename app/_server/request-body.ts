import type { Bytes } from '@/adapters/files/byte-stream';
import { nestsTooDeep } from '@/core/dialects/nesting';
import { SkillgaugeError } from '@/core/errors';
import { formatBytes } from '@/core/format/number';
import { isObject, type JsonObject, tryParseJson } from '@/core/json';
import { LIMITS } from '@/core/limits';

async function* wholeBody(request: Request, declared: number): Bytes {
  let received = 0;
  // Cancelling the stream would close the connection before a refusal could be sent.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    received += chunk.length;
    yield chunk;
  }
  if (received < declared || request.signal.aborted) throw new SkillgaugeError('invalid', 'The upload was cut off.');
}

/** A request's body as it arrives. It fails, and does not just end, if the upload is cut. */
export function requestBody(request: Request): Bytes {
  const declared = Number(request.headers.get('content-length'));
  if (declared > LIMITS.uploadBytes) {
    throw new SkillgaugeError(
      'too_large',
      `The upload is larger than the limit of ${LIMITS.uploadBytes / 2 ** 30} GB.`,
    );
  }
  const encoding = request.headers.get('content-encoding') ?? 'identity';
  if (!/^(identity|(x-)?gzip|zstd)$/i.test(encoding)) {
    throw new SkillgaugeError(
      'invalid',
      `Send the body plain, or with gzip or zstd; the encoding "${encoding}" is not read.`,
    );
  }
  return wholeBody(request, declared);
}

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
