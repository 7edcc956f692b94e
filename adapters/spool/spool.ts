import { rm } from 'node:fs/promises';
import { messageOf } from '@/core/errors';
import { byteLengthOf } from './frames';
import { abandon, adoptOrphans, HEARTBEAT_MS, newOwnerFolder, showLife } from './ownership';
import { type Segment, segmentPath, writeSegment } from './segment-files';

/** What the store takes best in one transaction. */
export const BATCH = { calls: 500, bytes: 16 * 1024 * 1024 } as const;

// A lone call shows up at once; under load, waiting longer makes batches that cost far less to store.
const QUIET_DELAY_MS = 20;
const BUSY_DELAY_MS = 250;
const BUSY_CALLS = 8;
const UNWRITTEN_BYTES = 256 * 1024 * 1024;

export interface SpoolOptions {
  root: string;
  maxBytes: number;
  onSegment(): void;
  onProblem(message: string): void;
}

/** Calls on their way to the store. Appending never waits for the disk, and never throws. */
export class Spool {
  /** On disk, oldest first. */
  segments: Segment[] = [];
  /** Calls that were turned away for want of room. */
  dropped = 0;
  readonly folder: string;
  private unwritten: Buffer[][] = [];
  private unwrittenBytes = 0;
  private writtenBytes = 0;
  private delayMs = QUIET_DELAY_MS;
  private flushTimer: NodeJS.Timeout | undefined;
  private heartbeat: NodeJS.Timeout | undefined;
  private diskWork: Promise<void> = Promise.resolve();

  constructor(private readonly options: SpoolOptions) {
    this.folder = newOwnerFolder(options.root);
  }

  get waiting(): number {
    return this.segments.reduce((sum, segment) => sum + segment.calls, this.unwritten.length);
  }

  async open(): Promise<void> {
    await showLife(this.folder);
    await this.inTurn(() => this.lookAround());
    this.heartbeat = setInterval(() => this.inTurn(() => this.lookAround()), HEARTBEAT_MS).unref();
  }

  append(frame: Buffer[]): void {
    const bytes = this.unwrittenBytes + byteLengthOf(frame);
    if (bytes > UNWRITTEN_BYTES || this.writtenBytes + bytes > this.options.maxBytes) {
      this.dropped += 1;
      return;
    }
    this.unwritten.push(frame);
    const filled = this.unwritten.length === BATCH.calls || (bytes >= BATCH.bytes && this.unwrittenBytes < BATCH.bytes);
    this.unwrittenBytes = bytes;
    if (filled) void this.flush();
    else this.flushTimer ??= setTimeout(() => this.flush(), this.delayMs);
  }

  flush(): Promise<void> {
    clearTimeout(this.flushTimer);
    this.flushTimer = undefined;
    return this.inTurn(() => this.write());
  }

  async remove(stored: Segment[]): Promise<void> {
    this.segments = this.segments.filter((segment) => !stored.includes(segment));
    for (const segment of stored) this.writtenBytes -= segment.bytes;
    await this.inTurn(() => Promise.all(stored.map((segment) => rm(segment.path, { force: true }))));
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    await this.flush();
    await this.inTurn(() => abandon(this.folder));
  }

  private inTurn(work: () => Promise<unknown>): Promise<void> {
    this.diskWork = this.diskWork.then(work).then(
      () => undefined,
      (error: unknown) => this.options.onProblem(`The spool in ${this.options.root} failed: ${messageOf(error)}`),
    );
    return this.diskWork;
  }

  /** Frames stay in memory until they are on disk, so that the next heartbeat repeats a write that failed. */
  private async write(): Promise<void> {
    const calls = this.unwritten.length;
    if (calls === 0) return;
    const segment = { path: segmentPath(this.folder, calls), calls, bytes: this.unwrittenBytes };
    try {
      await writeSegment(segment.path, this.unwritten.flat());
    } catch (error) {
      await rm(segment.path, { force: true });
      throw error;
    }
    this.unwritten.splice(0, calls);
    this.unwrittenBytes -= segment.bytes;
    this.delayMs = calls < BUSY_CALLS ? QUIET_DELAY_MS : BUSY_DELAY_MS;
    this.add(segment);
    this.options.onSegment();
  }

  private async lookAround(): Promise<void> {
    await showLife(this.folder);
    if (this.flushTimer === undefined) await this.write();
    let adopted = false;
    for await (const segment of adoptOrphans(this.folder)) {
      this.add(segment);
      adopted = true;
    }
    if (!adopted) return;
    this.segments.sort((a, b) => (a.path < b.path ? -1 : 1));
    this.options.onSegment();
  }

  private add(segment: Segment): void {
    this.segments.push(segment);
    this.writtenBytes += segment.bytes;
  }
}
