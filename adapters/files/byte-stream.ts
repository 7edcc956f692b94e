export type Bytes = AsyncIterable<Uint8Array>;

/** Looks at a stream's first `size` bytes. `chunks` is still the whole stream, and fails where the stream does. */
export async function withHead(source: Bytes, size: number): Promise<{ head: Buffer; chunks: Bytes }> {
  const rest = source[Symbol.asyncIterator]();
  const read: Uint8Array[] = [];
  let length = 0;
  let failure: { error: unknown } | undefined;
  try {
    while (length < size) {
      const next = await rest.next();
      if (next.done) break;
      read.push(next.value);
      length += next.value.length;
    }
  } catch (error) {
    failure = { error };
  }
  async function* chunks(): Bytes {
    try {
      yield* read.splice(0);
      if (failure) throw failure.error;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return { head: Buffer.concat(read, Math.min(length, size)), chunks: chunks() };
}

const CHUNK_BYTES = 256 * 1024;

/** Bytes a little at a time, so that what is parsed from them can be dropped young, which costs the garbage collector least. */
export async function* inChunks(bytes: Uint8Array): Bytes {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}
