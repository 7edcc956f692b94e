import { parentPort } from 'node:worker_threads';
import { compress } from '@/core/storage/compress';

/** The results end to end, since a small buffer would be sent with all of the pool that it lies in. */
export interface Compressed {
  bytes: Uint8Array;
  lengths: number[];
}

parentPort?.on('message', (texts: string[]) => {
  const results = texts.map(compress);
  const reply: Compressed = { bytes: Buffer.concat(results), lengths: results.map(({ length }) => length) };
  parentPort?.postMessage(reply);
});
