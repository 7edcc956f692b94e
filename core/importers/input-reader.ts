import { SkillgaugeError } from '@/core/errors';
import { isObject } from '@/core/json';
import { LIMITS } from '@/core/limits';
import { CaptureParts, captureLines } from './capture-lines';
import type { Found, Importer } from './importer';
import { ClaudeCodeLog } from './logs/claude-code';
import { CodexLog } from './logs/codex';
import { GeminiCliLog } from './logs/gemini-cli';
import { OpencodeLog } from './logs/opencode';
import { traceRequests } from './otlp/trace-request';
import { LineSplitter } from './split/line-splitter';
import type { Entry, Splitter } from './split/splitter';

export const UNKNOWN_FORMAT =
  'Not a capture, an agent log or a trace. A capture needs "request" and "response", or "messages".';

/** The documents of Gemini CLI and opencode have `messages` too, so they are asked first. */
export function allImporters(file?: string): Importer[] {
  return [
    new GeminiCliLog(file),
    new OpencodeLog(),
    captureLines,
    traceRequests,
    new CodexLog(),
    new ClaudeCodeLog(),
    new CaptureParts(),
  ];
}

/** What a reader has counted. */
export type ReaderCounts = Pick<InputReader, 'line' | 'entries' | 'recognised' | 'malformed'>;

/** Turns the bytes of one input into records. Each entry is recognised by itself, so joined files read as well. */
export class InputReader {
  entries = 0;
  /** Entries that were in a known format, whether or not they held a call. */
  recognised = 0;
  /** Entries that were not JSON. */
  malformed = 0;
  private captures = 0;

  constructor(
    private readonly splitter: Splitter,
    private readonly importers: Importer[] = allImporters(),
  ) {}

  get line(): number {
    return this.splitter.line;
  }

  get unfinished(): boolean {
    return this.splitter.unfinished;
  }

  /** It has met lines of capture JSONL and no other format, so no line depends on those before it. */
  get linesStandAlone(): boolean {
    return this.splitter instanceof LineSplitter && this.captures > 0 && this.captures === this.recognised;
  }

  /** Passes over whole lines that stand alone, which a new reader has read with these counts. */
  passOver({ line, entries, recognised, malformed }: ReaderCounts): void {
    (this.splitter as LineSplitter).line += line - 1;
    this.entries += entries;
    this.recognised += recognised;
    this.captures += recognised;
    this.malformed += malformed;
  }

  push(chunk: Uint8Array): Found[] {
    return this.readAll(this.splitter.push(chunk));
  }

  /** While the input is still `growing`, a half-written last entry waits for its rest. */
  finish(growing: boolean): Found[] {
    const last = this.readAll(growing ? this.splitter.pause() : this.splitter.end());
    return last.concat(this.importers.flatMap((importer) => importer.flush(growing)));
  }

  private readAll(entries: Entry[]): Found[] {
    this.entries += entries.length;
    const found: Found[] = [];
    for (const entry of entries) {
      if ('reason' in entry) {
        this.malformed++;
        found.push(entry);
        continue;
      }
      const { value, line } = entry;
      const listed = Array.isArray(value) && value.length > 0 && value.every(isObject);
      for (const item of listed ? value : [value]) for (const one of this.read(item, line)) found.push(one);
    }
    return found;
  }

  private read(value: unknown, line: number): Found[] {
    if (!isObject(value)) return [{ line, reason: 'Not a JSON object.' }];
    const importer = this.importers.find((candidate) => candidate.recognises(value));
    if (!importer) return [{ line, reason: UNKNOWN_FORMAT }];
    this.recognised++;
    if (importer === captureLines) this.captures++;
    return importer.read(value, line);
  }
}

const MOST_BYTES_WITHOUT_CAPTURE = 4 * LIMITS.documentBytes;
const MOST_LINES_WITHOUT_CAPTURE = 100_000;

/**
 * Stops a compression bomb long before the upload limit would. Real logs can pack a thousandfold too, so the sign is not the
 * ratio but a long stretch with nothing in it.
 */
export function guardAgainstBombs(reader: InputReader): (bytes: number) => void {
  let since = { recognised: 0, entries: 0, bytes: 0 };
  return (bytes) => {
    if (reader.recognised > since.recognised)
      since = { recognised: reader.recognised, entries: reader.entries, bytes: 0 };
    else since.bytes += bytes;
    if (since.bytes <= MOST_BYTES_WITHOUT_CAPTURE && reader.entries - since.entries <= MOST_LINES_WITHOUT_CAPTURE)
      return;
    const stretch =
      since.bytes > MOST_BYTES_WITHOUT_CAPTURE
        ? `${MOST_BYTES_WITHOUT_CAPTURE / 2 ** 20} MB (the limit for one line is ${LIMITS.documentBytes / 2 ** 20} MB)`
        : `the limit of ${MOST_LINES_WITHOUT_CAPTURE.toLocaleString('en-US')} lines`;
    throw new SkillgaugeError('too_large', `The data unpacks to over ${stretch} without a capture.`);
  };
}
