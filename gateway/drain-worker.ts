import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import type { ServerAccess } from '@/adapters/server/call-server';
import { startThread } from '@/adapters/threads';
import { messageOf } from '@/core/errors';
import type { GatewayReport } from '@/core/system/gateway-report';
import type { Delivery } from '@/services/gateway/drain';

export interface ThreadData {
  server: ServerAccess | undefined;
}
export type DrainTask = { paths: string[] } | { mask: string } | { reports: GatewayReport[] } | { budgets: true };
export type ToThread = ({ batch: number } & DrainTask) | 'close';
export type FromThread = { batch: number; delivery: Delivery } | { notice: string };

const CLOSE_MS = 2000;
const FIRST_TIMEOUT_MS = 30_000;
/** A batch is some megabytes of short-lived objects; with room for them, they die before they are ever copied. */
const YOUNG_GENERATION_MB = 96;

/** Parses and stores in another thread, so that no body ever holds up a call. A thread that dies is replaced. */
export class DrainWorker {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, (delivery: Delivery) => void>();
  private batches = 0;
  private timeoutMs = FIRST_TIMEOUT_MS;

  constructor(
    private readonly data: ThreadData,
    private readonly report: (message: string) => void,
  ) {}

  start(): Worker {
    this.worker ??= this.spawn();
    return this.worker;
  }

  deliver(task: DrainTask): Promise<Delivery> {
    const batch = this.batches++;
    this.start().postMessage({ batch, ...task } satisfies ToThread);
    const watchdog = setTimeout(() => this.giveUp(), this.timeoutMs).unref();
    return new Promise<Delivery>((resolve) => this.waiting.set(batch, resolve)).finally(() => clearTimeout(watchdog));
  }

  async close(): Promise<void> {
    const { worker } = this;
    if (!worker) return;
    worker.postMessage('close' satisfies ToThread);
    await once(worker, 'exit', { signal: AbortSignal.timeout(CLOSE_MS) }).catch(() => worker.terminate());
  }

  /** A connection that went silent would hold its batch for ever. A slow one gets twice as long the next time. */
  private giveUp(): void {
    const reason = `storing got no answer in ${this.timeoutMs / 1000} s.`;
    this.timeoutMs *= 2;
    void this.worker?.terminate();
    this.worker = undefined;
    this.answerAll({ status: 'down', reason });
  }

  private answerAll(delivery: Delivery): void {
    for (const resolve of this.waiting.values()) resolve(delivery);
    this.waiting.clear();
  }

  private spawn(): Worker {
    let reason = 'it exited';
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB };
    const worker: Worker = startThread('gateway/drain.thread', { workerData: this.data, resourceLimits })
      .on('message', (message: FromThread) => {
        if ('notice' in message) return this.report(message.notice);
        if (message.delivery.status === 'stored' && message.delivery.stored > 0) this.timeoutMs = FIRST_TIMEOUT_MS;
        this.waiting.get(message.batch)?.(message.delivery);
        this.waiting.delete(message.batch);
      })
      .on('error', (error: unknown) => {
        reason = messageOf(error);
      })
      .on('exit', () => {
        if (this.worker !== worker) return;
        this.worker = undefined;
        this.answerAll({ status: 'faulty', reason: `the drain stopped: ${reason}` });
      });
    return worker;
  }
}
