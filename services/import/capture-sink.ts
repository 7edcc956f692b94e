import type { CaptureRecord } from '@/core/capture/record';
import type { Found } from '@/core/importers/importer';
import type { FoundSpan } from '@/core/importers/otlp/trace-records';
import { type ImportReport, reject, type Tally } from '@/core/importers/report';
import type { Destination } from './destination';

const BATCH_RECORDS = 500;
const BATCH_BYTES = 16 * 2 ** 20;
/** One batch is read, and one prepared, while the one before them commits. */
const BATCHES_IN_FLIGHT = 3;

interface Queued {
  tally: Tally;
  line: number;
  record: CaptureRecord;
}

/** Gathers what the readers find into batches, across files, and counts the outcomes into a report. */
export class CaptureSink {
  private queued: Queued[] = [];
  private queuedBytes = 0;
  private spans: FoundSpan[] = [];
  private spanBytes = 0;
  private readonly inFlight: Promise<void>[] = [];

  constructor(
    private readonly destination: Destination,
    readonly report: ImportReport,
  ) {}

  /** `bytes` is how much input was read to find these. Resolves when there is room for more. */
  async add(tally: Tally, found: Found[], bytes: number): Promise<void> {
    for (const item of found) {
      if ('reason' in item) reject(tally, item);
      else if ('span' in item) this.spans.push(item);
      else if (this.queued.push({ tally, ...item }) >= BATCH_RECORDS) await this.send();
    }
    this.queuedBytes += bytes;
    if (this.queuedBytes >= BATCH_BYTES) await this.send();
    if (this.spans.length > 0) this.spanBytes += bytes;
    if (this.spanBytes >= BATCH_BYTES) await this.resolveSpans(tally);
  }

  /** Turns the waiting spans into records. Each input ends with this, since they count on its tally. */
  async resolveSpans(tally: Tally): Promise<void> {
    const spans = this.spans.splice(0);
    this.spanBytes = 0;
    if (spans.length > 0) await this.add(tally, await this.destination.relateSpans(spans), 0);
  }

  /** Resolves once everything added so far is stored and counted. */
  async drain(): Promise<void> {
    await this.send();
    await Promise.all(this.inFlight.splice(0));
  }

  private async send(): Promise<void> {
    const batch = this.queued;
    this.queued = [];
    this.queuedBytes = 0;
    if (batch.length === 0) return;
    const storing = this.store(batch);
    // It is awaited in its turn; until then a failure must not count as unhandled.
    storing.catch(() => {});
    if (this.inFlight.push(storing) >= BATCHES_IN_FLIGHT) await this.inFlight.shift();
  }

  private async store(batch: Queued[]): Promise<void> {
    const { imported, duplicates, rejected } = await this.destination.store(batch.map(({ record }) => record));
    this.report.imported += imported;
    this.report.duplicates += duplicates;
    const reasons = new Map(rejected.map(({ index, reason }) => [index, reason]));
    for (const [index, { tally, line }] of batch.entries()) {
      const reason = reasons.get(index);
      if (reason === undefined) tally.accepted++;
      else reject(tally, { line, reason });
    }
  }
}
