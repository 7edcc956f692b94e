import { type Segment, writtenAt } from '@/adapters/spool/segment-files';
import type { Spool } from '@/adapters/spool/spool';
import { BATCH } from '@/core/captures/capture-batcher';
import type { GatewayBudgets } from '@/core/gateway/stopping-budget';

/** `down`: nothing can be stored just now. `faulty`: storing works, but not for something in these segments. */
export type Delivery =
  | { status: 'stored'; stored: number; rejected: number; budgets?: GatewayBudgets }
  | { status: 'down' | 'faulty'; reason: string };

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 1000;
const FAULTY_RETRY_MS = 60_000;
/** A store that has not answered for this long may never do so. */
const STALLED_MS = 1500;

/**
 * Hands the spool's segments over in order, deletes those that were stored, and never gives up on the others. Those are
 * masked while they wait. Masking every segment would double the work for calls that are gone in a moment.
 */
export class Drain {
  /** Why captures are waiting; null while storing works. */
  problem: string | null = null;
  /** Why the last segment that goes alone could not be stored. */
  fault: string | null = null;
  private readonly inFlight = new Set<Segment>();
  /** Segments from a faulty batch go alone, each from the given time on, so that they hold up no others. */
  private readonly suspects = new WeakMap<Segment, number>();
  private readonly masked = new WeakSet<Segment>();
  private masking: Promise<void> | undefined;
  private stall: NodeJS.Timeout | undefined;
  private isStalled = false;
  private batches = 0;
  private failures = 0;
  private pause: NodeJS.Timeout | undefined;
  private stopped = false;
  private onRest: (() => void) | undefined;

  constructor(
    private readonly spool: Spool,
    private readonly deliver: (paths: string[]) => Promise<Delivery>,
    private readonly mask: (path: string) => Promise<Delivery>,
    private readonly report: (message: string) => void,
  ) {}

  /** The age of the oldest call that is on its way to the store. One that cannot be stored just now is not. */
  get behindMs(): number {
    const oldest = this.spool.segments.find((segment) => !this.suspects.has(segment));
    return oldest && this.problem === null ? Math.max(0, Date.now() - writtenAt(oldest.path)) : 0;
  }

  wake(): void {
    while (!this.stopped && !this.pause && this.batches < (this.failures === 0 ? 2 : 1)) {
      const { batch, full } = this.nextBatch();
      // A second batch is prepared while the first commits, but only once there is a backlog to fill it.
      if (batch.length === 0 || (this.batches > 0 && !full)) break;
      void this.send(batch);
    }
    if (this.batches === 0) this.onRest?.();
    if (!this.stopped) void this.maskWaiting();
  }

  /** Stores what it can, until the spool is empty, storing fails or the time is up. */
  async finish(withinMs: number): Promise<void> {
    const rest = new Promise<void>((resolve) => {
      this.onRest = resolve;
    });
    const deadline = setTimeout(() => this.onRest?.(), withinMs);
    this.resume();
    await rest;
    clearTimeout(deadline);
    clearTimeout(this.pause);
    clearTimeout(this.stall);
    this.stopped = true;
    await this.masking;
    await this.maskWaiting();
  }

  private nextToMask(): Segment | undefined {
    const allWait = this.stopped || this.isStalled || this.problem !== null;
    return this.spool.segments.find((segment) => !this.masked.has(segment) && (allWait || this.suspects.has(segment)));
  }

  private maskWaiting(): Promise<void> | undefined {
    const maskAll = async (): Promise<void> => {
      for (let segment = this.nextToMask(); segment; segment = this.nextToMask()) {
        // A disk that is full may have room at the next try.
        if ((await this.mask(segment.path)).status === 'down') return;
        this.masked.add(segment);
        await this.spool.updateSize(segment);
      }
    };
    if (!this.masking && this.nextToMask()) {
      this.masking = maskAll().finally(() => {
        this.masking = undefined;
      });
    }
    return this.masking;
  }

  /** Counts from the last answer, or from the start of a batch that goes alone. */
  private watchForStall(): void {
    clearTimeout(this.stall);
    this.isStalled = false;
    this.stall = setTimeout(() => {
      this.isStalled = this.batches > 0;
      this.wake();
    }, STALLED_MS).unref();
  }

  private resume(): void {
    clearTimeout(this.pause);
    this.pause = undefined;
    this.wake();
  }

  private nextBatch(): { batch: Segment[]; full: boolean } {
    const batch: Segment[] = [];
    let [calls, bytes] = [0, 0];
    for (const segment of this.spool.segments) {
      if (this.inFlight.has(segment)) continue;
      const notBefore = this.suspects.get(segment);
      if (notBefore !== undefined) {
        if (batch.length === 0 && notBefore <= Date.now()) return { batch: [segment], full: false };
        continue;
      }
      batch.push(segment);
      calls += segment.calls;
      bytes += segment.bytes;
      if (calls >= BATCH.calls || bytes >= BATCH.bytes) return { batch, full: true };
    }
    return { batch, full: false };
  }

  private async send(batch: Segment[]): Promise<void> {
    if (this.batches++ === 0) this.watchForStall();
    for (const segment of batch) this.inFlight.add(segment);
    const delivery = await this.deliver(batch.map((segment) => segment.path));
    if (this.stopped) return;
    this.watchForStall();
    if (delivery.status === 'stored') await this.onStored(batch);
    else if (delivery.status === 'down') this.onDown(delivery.reason);
    else this.onFaulty(batch, delivery.reason);
    for (const segment of batch) this.inFlight.delete(segment);
    this.batches -= 1;
    this.wake();
  }

  private async onStored(batch: Segment[]): Promise<void> {
    if (this.problem !== null) this.report('Captures are being stored again.');
    this.problem = null;
    this.failures = 0;
    // Or a segment that is being rewritten would come back.
    for (const segment of batch) this.masked.add(segment);
    await this.masking;
    await this.spool.remove(batch);
  }

  private onDown(reason: string): void {
    if (this.problem === null) this.report(`Captures are waiting in the spool, and calls still pass: ${reason}`);
    this.problem = reason;
    this.pause ??= setTimeout(() => this.resume(), Math.min(FIRST_RETRY_MS * 2 ** this.failures, LONGEST_RETRY_MS));
    this.failures += 1;
  }

  private onFaulty(batch: Segment[], reason: string): void {
    this.fault = reason;
    for (const segment of batch) {
      const again = this.suspects.has(segment);
      this.suspects.set(segment, again ? Date.now() + FAULTY_RETRY_MS : 0);
      if (!again) continue;
      this.report(`${segment.path} holds a call that could not be stored, and will be tried again: ${reason}`);
      setTimeout(() => this.wake(), FAULTY_RETRY_MS + LONGEST_RETRY_MS).unref();
    }
  }
}
