import { BATCH, CaptureBatcher } from '@/core/captures/capture-batcher';
import type { FoundSpan } from '@/core/importers/otlp/trace-records';
import { type FileReport, type ImportReport, reject } from '@/core/importers/report';
import type { CaptureRecord } from '@/core/records/record';
import type { Destination } from './destination';
import type { FoundOrPrepared, Prepared } from './threads/prepared';

/** Where a reader puts what it finds. In a thread that is a list, which goes to the import's `CaptureSink`. */
export type Sink = Pick<CaptureSink, 'add' | 'resolveSpans'> & Partial<Pick<CaptureSink, 'destination'>>;

/** Stores what the readers find, across files, and counts the outcomes into a report. */
export class CaptureSink {
  private readonly batcher: CaptureBatcher<CaptureRecord | Prepared>;
  /** Bytes of input read since the last record was added, and since the first of the waiting spans. */
  private bytes = 0;
  private spanBytes = 0;
  private spans: FoundSpan[] = [];

  constructor(
    readonly destination: Destination,
    readonly report: ImportReport,
  ) {
    this.batcher = new CaptureBatcher(async (records) => {
      const outcome = await destination.store(records);
      report.imported += outcome.imported;
      report.duplicates += outcome.duplicates;
      return outcome;
    });
  }

  /** `bytes` is how much input was read to find these. Resolves when there is room for more. */
  async add(fileReport: FileReport, found: FoundOrPrepared[], bytes: number): Promise<void> {
    this.bytes += bytes;
    for (const item of found) {
      if ('reason' in item) reject(fileReport, item);
      else if ('span' in item) this.spans.push(item);
      else {
        const { line, record } = item;
        this.batcher.add(record, this.bytes, (reason) =>
          reason === undefined ? fileReport.accepted++ : reject(fileReport, { line, reason }),
        );
        this.bytes = 0;
        await this.batcher.room();
      }
    }
    if (this.spans.length > 0) this.spanBytes += bytes;
    if (this.spanBytes >= BATCH.bytes) await this.resolveSpans(fileReport);
  }

  /**
   * Turns the waiting spans into records. Call it at the end of each input, so that they count in that input's report.
   */
  async resolveSpans(fileReport: FileReport): Promise<void> {
    const spans = this.spans.splice(0);
    this.spanBytes = 0;
    if (spans.length > 0) await this.add(fileReport, await this.destination.relateSpans(spans), 0);
  }

  /** Resolves once everything added so far is stored and counted. */
  drain(): Promise<void> {
    return this.batcher.flush();
  }
}
