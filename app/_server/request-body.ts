import type { Bytes } from '@/adapters/files/byte-stream';
import { SkillgaugeError } from '@/core/errors';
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
