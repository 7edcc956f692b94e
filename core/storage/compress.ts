import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

const OPTIONS = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };

export function compress(text: string): Buffer {
  return brotliCompressSync(text, OPTIONS);
}

export function decompress(bytes: Buffer): string {
  return brotliDecompressSync(bytes).toString();
}
