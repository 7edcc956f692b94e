import { rm, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { BATCH } from '@/core/captures/capture-batcher';
import { isOutOfSpace, messageOf, systemCode } from '@/core/errors';
import { formatBytes } from '@/core/format/number';
import { secondsSince } from '@/core/system/gateway-report';
import { byteLengthOf } from './frames';
import { moveLossCounts } from './loss-counts';
import { Losses } from './losses';
import { OpenSegment } from './open-segment';
import { abandon, adoptOrphans, HEARTBEAT_MS, newOwnerFolder, sendHeartbeat } from './ownership';
import { hasRoom, type Segment, writtenAt } from './segment-files';

// How long a segment stays open. With little traffic a call is stored almost at once. Under load, a longer wait makes
// larger batches, which cost far less to store.
const QUIET_DELAY_MS = 20;
const BUSY_DELAY_MS = 250;
const BUSY_CALLS = 8;
const UNWRITTEN_BYTES = 256 * 1024 * 1024;
/** How long calls stay in memory while writes fail. Any longer, and a kill would lose them without a count. */
const RETRY_MS = 2000;

export interface SpoolOptions {
  root: string;
  /** Further roots in which to take over what dead gateways have left. */
  inheritedRoots?(): Promise<string[]>;
  maxBytes: number;
  onSegment(): void;
  onProblem(message: string): void;
}

/**
 * The gateway's queue on disk, of calls that are not stored yet. A call is in a file once `append` returns, unless
 * writing fails, in which case it is tried again and then counted as lost. `append` never throws.
 */
export class Spool {
  /** Sealed, oldest first. */
  segments: Segment[] = [];
  /** Why calls are being dropped; null while there is room. */
  noRoom: string | null = null;
  readonly root: string;
  readonly folder: string;
  readonly losses: Losses;
  private failingSince: number | undefined;
  private lastProblem = '';
  private current: OpenSegment | undefined;
  private unwritten: Buffer[][] = [];
  private unwrittenBytes = 0;
  private writtenBytes = 0;
  private delayMs = QUIET_DELAY_MS;
  private flushTimer: NodeJS.Timeout | undefined;
  private heartbeat: NodeJS.Timeout | undefined;
  private diskWork: Promise<void> = Promise.resolve();

  constructor(private readonly options: SpoolOptions) {
    this.root = options.root;
    this.folder = newOwnerFolder(options.root);
    this.losses = new Losses(options.root, basename(this.folder), options.onProblem);
  }

  get waiting(): number {
    return this.segments.reduce(
      (sum, segment) => sum + segment.calls,
      this.unwritten.length + (this.current?.calls ?? 0),
    );
  }

  get bytes(): number {
    return this.writtenBytes + this.unwrittenBytes;
  }

  get oldestSeconds(): number {
    return this.segments[0] ? secondsSince(writtenAt(this.segments[0].path)) : 0;
  }

  /** Succeeds on a full disk too, since the gateway must relay calls even when it cannot capture them. */
  async open(): Promise<void> {
    await sendHeartbeat(this.folder).catch((error: unknown) => {
      if (!isOutOfSpace(error)) throw error;
    });
    await this.enqueue(() => this.maintain());
    this.heartbeat = setInterval(() => this.onHeartbeat(), HEARTBEAT_MS).unref();
  }

  append(frame: Buffer[]): void {
    const bytes = this.unwrittenBytes + byteLengthOf(frame);
    if (this.writtenBytes + bytes > this.options.maxBytes) {
      this.dropCalls(1, `The spool is full: SKILLGAUGE_SPOOL_MB allows ${formatBytes(this.options.maxBytes)}.`);
      return;
    }
    if (bytes > UNWRITTEN_BYTES) {
      this.dropCalls(1, `The disk of ${this.root} does not keep up with the calls.`);
      return;
    }
    this.unwritten.push(frame);
    this.unwrittenBytes = bytes;
    this.write();
    if (this.current && (this.current.calls >= BATCH.calls || this.current.bytes >= BATCH.bytes)) this.seal();
    else this.flushTimer ??= setTimeout(() => this.flush(), this.delayMs);
  }

  /** Writes the pending calls and seals the open segment, which makes it ready to be stored. */
  flush(): void {
    clearTimeout(this.flushTimer);
    this.flushTimer = undefined;
    this.write();
    this.seal();
  }

  async remove(stored: Segment[]): Promise<void> {
    this.segments = this.segments.filter((segment) => !stored.includes(segment));
    for (const segment of stored) this.writtenBytes -= segment.bytes;
    await this.enqueue(() => Promise.all(stored.map((segment) => rm(segment.path, { force: true }))));
  }

  /** Updates the spool's size after a segment has been rewritten. */
  async updateSize(segment: Segment): Promise<void> {
    const { size } = await stat(segment.path).catch(() => ({ size: segment.bytes }));
    this.writtenBytes += size - segment.bytes;
    segment.bytes = size;
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    this.failingSince = 0;
    this.flush();
    this.losses.log(0);
    await this.enqueue(() => this.losses.save());
    await this.enqueue(() => abandon(this.folder));
  }

  private onHeartbeat(): void {
    void this.enqueue(() => this.maintain());
    if (this.flushTimer === undefined) void this.enqueue(async () => this.flush());
    void this.enqueue(() => this.losses.save());
    this.losses.log();
  }

  private dropCalls(calls: number, reason: string): void {
    this.noRoom = reason;
    this.losses.add(calls, 'lost', reason);
  }

  /** Reports an error once, and not again at every heartbeat while it lasts. */
  private reportError(error: unknown): void {
    const problem = systemCode(error) || messageOf(error);
    if (problem !== this.lastProblem) this.options.onProblem(`The spool in ${this.root} failed: ${messageOf(error)}`);
    this.lastProblem = problem;
  }

  /** Runs disk work one piece at a time, and reports a failure instead of throwing it. */
  private enqueue(work: () => Promise<unknown>): Promise<void> {
    this.diskWork = this.diskWork.then(work).then(
      () => undefined,
      (error: unknown) => this.reportError(error),
    );
    return this.diskWork;
  }

  /** Frames stay in memory until they are on disk, so that the next heartbeat repeats a write that failed. */
  private write(): void {
    try {
      for (let frame = this.unwritten[0]; frame; frame = this.unwritten[0]) {
        this.current ??= new OpenSegment(this.folder);
        this.current.append(frame);
        const bytes = byteLengthOf(frame);
        this.unwritten.shift();
        this.unwrittenBytes -= bytes;
        this.writtenBytes += bytes;
        [this.failingSince, this.lastProblem] = [undefined, ''];
      }
    } catch (error) {
      this.failingSince ??= Date.now();
      if (Date.now() - this.failingSince >= RETRY_MS) {
        this.unwrittenBytes = 0;
        this.dropCalls(this.unwritten.splice(0).length, this.diskFault(error));
      }
      this.reportError(error);
    }
  }

  private seal(): void {
    const { current } = this;
    if (!current) return;
    this.current = undefined;
    try {
      const segment = current.seal();
      if (!segment) return;
      this.segments.push(segment);
    } catch (error) {
      this.writtenBytes -= current.bytes;
      this.dropCalls(current.calls, this.diskFault(error));
      return;
    }
    this.delayMs = current.calls < BUSY_CALLS ? QUIET_DELAY_MS : BUSY_DELAY_MS;
    this.options.onSegment();
  }

  private diskFault(error: unknown): string {
    return `The disk of ${this.root} ${isOutOfSpace(error) ? 'is full' : `cannot be written (${messageOf(error)})`}.`;
  }

  /** Clears `noRoom` once writes succeed and the spool is at most half full. One small call that fits is not enough. */
  private recover(): void {
    if (!this.noRoom || this.failingSince !== undefined || this.writtenBytes > this.options.maxBytes / 2) return;
    this.noRoom = null;
    this.options.onProblem('The spool has room again.');
  }

  /** Sends the heartbeat, checks whether there is room again, and takes over the segments of dead gateways. */
  private async maintain(): Promise<void> {
    await sendHeartbeat(this.folder);
    if (this.noRoom && this.unwritten.length === 0 && (await hasRoom(this.folder))) this.failingSince = undefined;
    this.recover();
    let adopted = false;
    const inherited = (await this.options.inheritedRoots?.()) ?? [];
    for (const root of inherited) await moveLossCounts(root, this.root);
    for (const root of [this.root, ...inherited]) {
      for await (const segment of adoptOrphans(root, this.folder)) {
        this.segments.push(segment);
        this.writtenBytes += segment.bytes;
        adopted = true;
      }
    }
    if (!adopted) return;
    this.segments.sort((a, b) => (a.path < b.path ? -1 : 1));
    this.options.onSegment();
  }
}
