import type { CaptureRecord } from '@/core/records/record';

/** What the store takes best in one transaction. */
export const BATCH = { calls: 500, bytes: 16 * 2 ** 20 } as const;
/** One batch is gathered, and one prepared, while the one before them commits. */
const MOST_IN_FLIGHT = 3;

export interface BatchOutcome {
  imported: number;
  duplicates: number;
  /** Why each record that was refused was, by its place in the batch. */
  rejected: Map<number, string>;
}

/** Resolves once the records are committed, here or on a server. If it throws, giving them again is safe. */
export type StoreBatch<Item = CaptureRecord> = (records: Item[]) => Promise<BatchOutcome>;

interface Queued<Item> {
  record: Item;
  done(rejection: string | undefined): void;
  failed?(error: unknown): void;
}

/** Gathers captures into batches: with `add` for a source that can be read at will, or with `write` for one that cannot. */
export class CaptureBatcher<Item = CaptureRecord> {
  private queued: Queued<Item>[] = [];
  private bytes = 0;
  private readonly inFlight = new Set<Promise<void>>();
  private failure: { error: unknown } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isDue = false;

  constructor(private readonly store: StoreBatch<Item>) {}

  /** `bytes` is about its size. `done` is called once it is stored, or with the reason why it was refused. */
  add(record: Item, bytes: number, done: Queued<Item>['done']): void {
    this.queue({ record, done }, bytes);
  }

  /** Stores it after `waitMs` at the latest, or else when the batch under way has committed. Gives why it was refused. */
  write(record: Item, waitMs: number = 0): Promise<string | undefined> {
    return new Promise((done, failed) => {
      this.queue({ record, done, failed }, 0);
      if (waitMs > 0) this.timer ??= setTimeout(() => this.sendWhenIdle(), waitMs);
      else this.sendWhenIdle();
    });
  }

  /** Resolves when more may be added. Throws if storing what was added has failed. */
  async room(most: number = MOST_IN_FLIGHT): Promise<void> {
    while (this.inFlight.size >= most) await Promise.race(this.inFlight);
    if (this.failure) throw this.failure.error;
  }

  /** Resolves once everything is stored, with what is added meanwhile. */
  async flush(): Promise<void> {
    do {
      this.send();
      await this.room(1);
    } while (this.queued.length > 0);
  }

  private queue(item: Queued<Item>, bytes: number): void {
    this.bytes += bytes;
    if (this.queued.push(item) >= BATCH.calls || this.bytes >= BATCH.bytes) this.send();
  }

  private sendWhenIdle(): void {
    this.isDue = true;
    if (this.inFlight.size === 0) this.send();
  }

  private send(): void {
    const batch = this.queued;
    clearTimeout(this.timer);
    [this.queued, this.bytes, this.timer, this.isDue] = [[], 0, undefined, false];
    if (batch.length === 0) return;
    const storing: Promise<void> = this.storeAll(batch).then(() => {
      this.inFlight.delete(storing);
      if (this.isDue) this.sendWhenIdle();
    });
    this.inFlight.add(storing);
  }

  private async storeAll(batch: Queued<Item>[]): Promise<void> {
    try {
      const { rejected } = await this.store(batch.map(({ record }) => record));
      for (const [index, { done }] of batch.entries()) done(rejected.get(index));
    } catch (error) {
      for (const { failed } of batch) {
        if (failed) failed(error);
        else this.failure ??= { error };
      }
    }
  }
}
