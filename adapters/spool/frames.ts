import { crc32 } from 'node:zlib';

// A frame is one call in a spool file: the marker, a checksum of all that follows it, three lengths, and then the
// call's metadata as JSON (`facts`), its request body and its response body.
const MARKER = Buffer.from([0xff, 0x53, 0x47, 0x01]);
const CHECKSUM_AT = 4;
const LENGTHS_AT = 8;
const HEADER_BYTES = 20;
/** The `facts` of a frame whose call was deleted. Readers skip such a frame. */
const BLANK = '';

export interface Frame {
  facts: string;
  request: Buffer;
  response: Buffer;
}

export function byteLengthOf(pieces: readonly Buffer[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

/** The pieces to write in order. The bodies are not copied. */
export function encodeFrame(facts: string, request: readonly Buffer[], response: readonly Buffer[]): Buffer[] {
  const factsBytes = Buffer.byteLength(facts);
  const head = Buffer.allocUnsafe(HEADER_BYTES + factsBytes);
  head.set(MARKER);
  head.writeUInt32LE(factsBytes, LENGTHS_AT);
  head.writeUInt32LE(byteLengthOf(request), LENGTHS_AT + 4);
  head.writeUInt32LE(byteLengthOf(response), LENGTHS_AT + 8);
  head.write(facts, HEADER_BYTES);
  // Empty pieces are left out, since zlib's crc32 starts over when it is given a buffer with no memory behind it.
  const bodies = [...request, ...response].filter((piece) => piece.length > 0);
  const checksum = bodies.reduce((sum, piece) => crc32(piece, sum), crc32(head.subarray(LENGTHS_AT)));
  head.writeUInt32LE(checksum, CHECKSUM_AT);
  return [head, ...bodies];
}

function frameAt(data: Buffer, start: number): { frame: Frame; end: number } | null {
  const factsAt = start + HEADER_BYTES;
  if (factsAt > data.length) return null;
  const requestAt = factsAt + data.readUInt32LE(start + LENGTHS_AT);
  const responseAt = requestAt + data.readUInt32LE(start + LENGTHS_AT + 4);
  const end = responseAt + data.readUInt32LE(start + LENGTHS_AT + 8);
  if (end > data.length) return null;
  if (crc32(data.subarray(start + LENGTHS_AT, end)) !== data.readUInt32LE(start + CHECKSUM_AT)) return null;
  const facts = data.toString('utf8', factsAt, requestAt);
  return {
    frame: { facts, request: data.subarray(requestAt, responseAt), response: data.subarray(responseAt, end) },
    end,
  };
}

/** The bytes that erase one frame of `data`, and their offset. They form a blank frame of the same length. */
export function blankFrame(data: Buffer, { facts, request, response }: Frame): { start: number; pieces: Buffer[] } {
  const factsBytes = Buffer.byteLength(facts);
  return {
    start: request.byteOffset - data.byteOffset - factsBytes - HEADER_BYTES,
    pieces: encodeFrame(BLANK, [Buffer.alloc(factsBytes + request.length + response.length)], []),
  };
}

/** Every whole frame. A torn or damaged one is passed over, and reading resumes at the next marker. */
export function decodeFrames(data: Buffer): { frames: Frame[]; damagedBytes: number } {
  const frames: Frame[] = [];
  let damagedBytes = data.length;
  let start = data.indexOf(MARKER);
  while (start !== -1) {
    const found = frameAt(data, start);
    if (found) {
      if (found.frame.facts !== BLANK) frames.push(found.frame);
      damagedBytes -= found.end - start;
    }
    start = data.indexOf(MARKER, found?.end ?? start + 1);
  }
  return { frames, damagedBytes };
}
