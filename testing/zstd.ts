const LARGEST_BLOCK = 128 * 1024;

/** Node 20 cannot write zstd, but a frame may hold its content in raw blocks (RFC 8878, 3.1.1). */
export function zstdFrame(text: string, windowLog: number = 17): Buffer {
  const data = Buffer.from(text);
  const pieces = [Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, (windowLog - 10) << 3])];
  for (let at = 0; at === 0 || at < data.length; at += LARGEST_BLOCK) {
    const block = data.subarray(at, at + LARGEST_BLOCK);
    const head = Buffer.alloc(3);
    head.writeUIntLE((block.length << 3) | Number(at + LARGEST_BLOCK >= data.length), 0, 3);
    pieces.push(head, block);
  }
  return Buffer.concat(pieces);
}
