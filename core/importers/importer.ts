import type { JsonObject } from '@/core/json';
import type { CaptureRecord } from '@/core/records/record';
import type { Span } from './otlp/span';
import type { Problem } from './split/splitter';

/** Spans become records later, since what a span means depends on the rest of its trace. */
export type Found = { line: number; record: CaptureRecord } | { line: number; span: Span } | Problem;

/** Reads the entries of one format in one input, keeping what it must remember between them. */
export interface Importer {
  recognises(entry: JsonObject): boolean;
  read(entry: JsonObject, line: number): Found[];
  /** Gives what it has held back, as it stands. Reading may go on afterwards, and will if the input is `growing`. */
  flush(growing: boolean): Found[];
}
