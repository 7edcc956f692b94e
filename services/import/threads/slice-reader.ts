import { inChunks } from '@/adapters/files/byte-stream';
import type { InputReader } from '@/core/importers/input-reader';
import { BYTE } from '@/core/importers/split/splitter';
import type { ReadSlice } from './import.thread';
import { countInput, JOB_BYTES, JOBS_AHEAD, runJob, usesThreads } from './pool';
import { type FoundOrPrepared, received, type ThreadSettings } from './prepared';

/** When an upload or a pipe pauses for this long, what has come is stored without waiting for a whole slice. */
const PAUSE_MS = 500;

interface SliceOptions {
  /** Reads bytes in this thread. */
  read(bytes: Uint8Array): Promise<void>;
  add(found: FoundOrPrepared[], bytes: number): Promise<void>;
  /** Left out within a thread, which hands nothing on. */
  settings?: () => Promise<ThreadSettings>;
  local?: boolean;
}

/**
 * Feeds one input to its reader, and has threads read slices of it for as long as it is capture JSONL. What they find is
 * added in the input's order. Once another format turns up, the reader reads the rest, since it has to remember.
 */
export class SliceReader {
  private held: Uint8Array[] = [];
  private heldBytes = 0;
  private pause?: NodeJS.Timeout;
  private readInPause?: Promise<void>;
  private readonly ahead: { bytes: Uint8Array; job: Promise<ReadSlice | null> }[] = [];

  constructor(
    private readonly reader: InputReader,
    private readonly options: SliceOptions,
  ) {}

  async push(chunk: Uint8Array): Promise<void> {
    await this.endPause();
    await this.take(chunk);
    if (this.heldBytes === 0 && this.ahead.length === 0) return;
    this.pause = setTimeout(() => {
      this.readInPause = this.readAll();
      // The next call reports a failure.
      this.readInPause.catch(() => {});
    }, PAUSE_MS);
  }

  /** Resolves once all that was pushed has been read and added. */
  async flush(): Promise<void> {
    await this.endPause();
    await this.readAll();
  }

  private async endPause(): Promise<void> {
    clearTimeout(this.pause);
    await this.readInPause;
  }

  private async take(chunk: Uint8Array): Promise<void> {
    const { read, settings, local } = this.options;
    if (!settings) return read(chunk);
    if (!usesThreads() || !this.reader.linesStandAlone) {
      countInput(chunk.length);
      await this.readAll();
      return read(chunk);
    }
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    const end = bytes.lastIndexOf(BYTE.newline) + 1;
    if (this.reader.unfinished) {
      // The reader has the start of a line, so the rest of that line is its too.
      await read(bytes.subarray(0, end || undefined));
      if (end > 0) this.hold(bytes.subarray(end));
    } else if (end > 0 && this.heldBytes + end >= JOB_BYTES) {
      this.hold(bytes.subarray(0, end));
      const slice = this.takeHeld();
      this.ahead.push({ bytes: slice, job: runJob('readSlice', [settings(), slice, local]) });
      this.hold(bytes.subarray(end));
      await this.settle(JOBS_AHEAD);
    } else {
      this.hold(bytes);
      // The reader knows how long a line may be.
      if (this.heldBytes >= 4 * JOB_BYTES) await this.readAll();
    }
  }

  private async readAll(): Promise<void> {
    await this.settle(0);
    if (this.heldBytes > 0) await this.readHere(this.takeHeld());
  }

  private async readHere(bytes: Uint8Array): Promise<void> {
    for await (const chunk of inChunks(bytes)) await this.options.read(chunk);
  }

  private hold(bytes: Uint8Array): void {
    this.held.push(bytes);
    this.heldBytes += bytes.length;
  }

  private takeHeld(): Buffer {
    this.heldBytes = 0;
    return Buffer.concat(this.held.splice(0));
  }

  private async settle(left: number): Promise<void> {
    const { reader, options } = this;
    for (const { bytes, job } of this.ahead.splice(0, this.ahead.length - left)) {
      const read = await job;
      if (!read || !reader.linesStandAlone) await this.readHere(bytes);
      else {
        for (const stretch of read.stretches) await options.add(received(stretch, reader.line - 1), stretch.bytes);
        reader.passOver(read.counts);
      }
    }
  }
}
