import { once } from 'node:events';
import { isMainThread, type Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { startThread } from '@/adapters/threads';
import { compress } from '@/core/storage/compress';
import type { Compressed } from './compress.thread';

/** Less text than this is done before a thread could have started. */
const WORTH_A_THREAD = 500_000;

const oneAtATime = pLimit(1);
let thread: Worker | undefined;

async function inThread(texts: string[]): Promise<Buffer[]> {
  const worker = thread ?? startThread('adapters/compression/compress.thread');
  // A thread that fails is not used again.
  thread = undefined;
  worker.ref();
  worker.postMessage(texts);
  const [{ bytes, lengths }] = (await once(worker, 'message')) as [Compressed];
  worker.unref();
  thread = worker;
  let end = bytes.byteOffset;
  return lengths.map((length) => {
    end += length;
    return Buffer.from(bytes.buffer, end - length, length);
  });
}

/** Compressing is an import's largest single cost, so the main thread hands large batches to another core. */
export async function compressAll(texts: string[]): Promise<Buffer[]> {
  const size = texts.reduce((sum, { length }) => sum + length, 0);
  return isMainThread && size >= WORTH_A_THREAD ? oneAtATime(inThread, texts) : texts.map(compress);
}
