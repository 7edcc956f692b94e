import type { Delivery } from '@/services/gateway/drain';
import { DrainWorker, type ThreadData } from './drain-worker';

/** With this many calls in the spool, one thread is not keeping up. */
const BACKLOG_CALLS = 2000;
const IDLE_MS = 60_000;

/**
 * The drain's thread, and a second one for as long as there is a backlog. The drain has two batches under way at most,
 * so each thread prepares one while the other commits, and they commit in order.
 */
export class DrainWorkers {
  readonly first: DrainWorker;
  private second: DrainWorker | undefined;
  private idle: NodeJS.Timeout | undefined;
  /** The newest batch, until it is answered. */
  private ahead: { worker: DrainWorker; answered: Promise<Delivery> } | undefined;

  constructor(
    private readonly data: ThreadData,
    private readonly report: (message: string) => void,
  ) {
    this.first = new DrainWorker(data, report);
  }

  /** `waiting` is how many calls the spool has. */
  async store(paths: string[], waiting: number): Promise<Delivery> {
    const { ahead } = this;
    const worker = this.choose(waiting);
    const answered = worker.deliver({ paths }, ahead?.worker === worker ? undefined : ahead?.answered);
    this.ahead = { worker, answered };
    const delivery = await answered;
    if (this.ahead?.answered === answered) this.ahead = undefined;
    if (worker === this.second) this.closeSecondWhenIdle();
    return delivery;
  }

  async close(): Promise<void> {
    clearTimeout(this.idle);
    await Promise.all([this.first.close(), this.second?.close()]);
  }

  private choose(waiting: number): DrainWorker {
    // A team's server does the preparing itself.
    if (this.ahead?.worker !== this.first || waiting < BACKLOG_CALLS || this.data.server) return this.first;
    clearTimeout(this.idle);
    this.second ??= new DrainWorker(this.data, this.report);
    return this.second;
  }

  private closeSecondWhenIdle(): void {
    this.idle = setTimeout(() => {
      void this.second?.close();
      this.second = undefined;
    }, IDLE_MS).unref();
  }
}
