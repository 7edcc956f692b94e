import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import type { ServerAccess } from '@/adapters/server/upload';
import { startThread } from '@/adapters/threads';
import { messageOf } from '@/core/errors';
import type { Delivery } from '@/services/gateway/drain';

export interface ThreadData {
  server: ServerAccess | undefined;
}
export type ToThread = { batch: number; paths: string[] } | 'close';
export type FromThread = { batch: number; delivery: Delivery } | { notice: string };

const CLOSE_MS = 2000;
/** A batch is some megabytes of short-lived objects; with room for them, they die before they are ever copied. */
const YOUNG_GENERATION_MB = 96;

/** Parses and stores in another thread, so that no body ever holds up a call. A thread that dies is replaced. */
export class DrainWorker {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, (delivery: Delivery) => void>();
  private batches = 0;

  constructor(
    private readonly data: ThreadData,
    private readonly report: (message: string) => void,
  ) {}

  start(): Worker {
    this.worker ??= this.spawn();
    return this.worker;
  }

  deliver(paths: string[]): Promise<Delivery> {
    const batch = this.batches++;
    this.start().postMessage({ batch, paths } satisfies ToThread);
    return new Promise((resolve) => this.waiting.set(batch, resolve));
  }

  async close(): Promise<void> {
    const { worker } = this;
    if (!worker) return;
    worker.postMessage('close' satisfies ToThread);
    await once(worker, 'exit', { signal: AbortSignal.timeout(CLOSE_MS) }).catch(() => worker.terminate());
  }

  private spawn(): Worker {
    let reason = 'it exited';
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB };
    return startThread('gateway/drain.thread', { workerData: this.data, resourceLimits })
      .on('message', (message: FromThread) => {
        if ('notice' in message) return this.report(message.notice);
        this.waiting.get(message.batch)?.(message.delivery);
        this.waiting.delete(message.batch);
      })
      .on('error', (error: unknown) => {
        reason = messageOf(error);
      })
      .on('exit', () => {
        this.worker = undefined;
        for (const resolve of this.waiting.values())
          resolve({ status: 'faulty', reason: `the drain stopped: ${reason}` });
        this.waiting.clear();
      });
  }
}
