import type { Transform } from 'node:stream';
import { constants, createBrotliDecompress, createInflateRaw, createUnzip } from 'node:zlib';
import { Decompress } from 'fzstd';
import { LIMITS } from '@/core/limits';
import { BodyCopy } from './body-copy';
import type { BodyFacts } from './relayed-call';

/** Decoding goes on past the limit to reach the usage at a reply's end, but not for ever. */
const MOST_DECODED_BYTES = 4 * LIMITS.documentBytes;
const MOST_CHUNK_BYTES = 1024 * 1024;
const DEFLATE_METHOD = 8;

export interface Body {
  data: Buffer;
  /** Set where the middle was left out. */
  gapAt: number | undefined;
}

function keep(copy: BodyCopy, chunk: Uint8Array): void {
  copy.add(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
  if (copy.bytes > MOST_DECODED_BYTES) throw new RangeError('The body unpacks to too much.');
}

async function inflate(stream: Transform, data: Buffer, copy: BodyCopy): Promise<void> {
  for await (const chunk of stream.end(data)) keep(copy, chunk);
}

async function undo(encoding: string, data: Buffer, copy: BodyCopy): Promise<void> {
  // Each chunk of output is a trip to the thread pool.
  const chunkSize = Math.min(Math.max(8 * data.length, constants.Z_DEFAULT_CHUNK), MOST_CHUNK_BYTES);
  const options = { chunkSize, finishFlush: constants.Z_SYNC_FLUSH };
  switch (encoding) {
    case 'gzip':
    case 'x-gzip':
      return inflate(createUnzip(options), data, copy);
    case 'deflate': {
      // Some servers leave out the zlib header that the standard asks for (RFC 9110, 8.4.1.2).
      const hasHeader = ((data[0] ?? 0) & 0x0f) === DEFLATE_METHOD;
      return inflate(hasHeader ? createUnzip(options) : createInflateRaw(options), data, copy);
    }
    case 'br':
      return inflate(createBrotliDecompress({ chunkSize, finishFlush: constants.BROTLI_OPERATION_FLUSH }), data, copy);
    case 'zstd':
      new Decompress((chunk) => keep(copy, chunk)).push(data);
      return;
    default:
      copy.add(data);
  }
}

/** Undoes a body's content encodings and AWS's framing. One that is torn, damaged or huge gives as much as could be read. */
export async function decodeBody(data: Buffer, facts: BodyFacts): Promise<Body> {
  let body: Body = { data, gapAt: facts.gap_at };
  for (const encoding of facts.encoding?.toLowerCase().split(',').reverse() ?? []) {
    const copy = new BodyCopy();
    await undo(encoding.trim(), body.data.subarray(0, body.gapAt), copy).catch(() => undefined);
    const decoded = Buffer.concat(copy.kept());
    body = { data: decoded, gapAt: copy.gapAt ?? (body.gapAt === undefined ? undefined : decoded.length) };
  }
  if (!facts.aws_events) return body;
  const { awsEventsAsText } = await import('@/core/dialects/aws-event-stream');
  const start = awsEventsAsText(body.data.subarray(0, body.gapAt));
  if (body.gapAt === undefined) return { data: Buffer.from(start), gapAt: undefined };
  const end = awsEventsAsText(body.data.subarray(body.gapAt));
  return { data: Buffer.from(start + end), gapAt: Buffer.byteLength(start) };
}
