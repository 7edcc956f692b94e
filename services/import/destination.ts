import type { InputFile } from '@/adapters/files/input-files';
import type { CaptureRecord } from '@/core/capture/record';
import type { Found } from '@/core/importers/importer';
import type { FoundSpan } from '@/core/importers/otlp/trace-records';
import type { Tally } from '@/core/importers/report';

interface BatchOutcome {
  imported: number;
  duplicates: number;
  rejected: { index: number; reason: string }[];
}

/** Where an import's records go: this machine's database, or a team's server. */
export interface Destination {
  store(records: CaptureRecord[]): Promise<BatchOutcome>;
  /** The model calls among these spans, less those that earlier spans of their traces have given. */
  relateSpans(spans: FoundSpan[]): Promise<Found[]>;
  /** What became of those files that were imported before and have not changed. */
  recallFiles(files: InputFile[]): Promise<Map<InputFile, Tally>>;
  rememberFiles(files: Map<InputFile, Tally>): Promise<void>;
  /** Told how many captures a whole import added, once they are stored. */
  settle?(imported: number): Promise<void>;
}
