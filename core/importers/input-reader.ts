import { isObject } from '@/core/json';
import { captureLines } from './capture-lines';
import { CaptureParts } from './capture-parts';
import type { Found, Importer } from './importer';
import { ClaudeCodeLog } from './logs/claude-code';
import { CodexLog } from './logs/codex';
import { GeminiCliLog } from './logs/gemini-cli';
import { OpencodeLog } from './logs/opencode';
import { traceRequests } from './otlp/trace-request';
import type { Entry, Splitter } from './split/splitter';

export const UNKNOWN_FORMAT =
  'Not a capture, an agent log or a trace. A capture needs "request" and "response", or "messages".';

/** The documents of Gemini CLI and opencode have `messages` too, so they are asked first. */
function allImporters(): Importer[] {
  return [
    new GeminiCliLog(),
    new OpencodeLog(),
    captureLines,
    traceRequests,
    new CodexLog(),
    new ClaudeCodeLog(),
    new CaptureParts(),
  ];
}

/** Turns the bytes of one input into records. Each entry is recognised by itself, so joined files read as well. */
export class InputReader {
  entries = 0;
  /** Entries that were in a known format, whether or not they held a call. */
  recognised = 0;
  /** Entries that were not JSON. */
  malformed = 0;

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
    return entries.flatMap((entry) => {
      if ('reason' in entry) {
        this.malformed++;
        return entry;
      }
      const { value, line } = entry;
      const listed = Array.isArray(value) && value.length > 0 && value.every(isObject);
      return listed ? value.flatMap((item) => this.read(item, line)) : this.read(value, line);
    });
  }

  private read(value: unknown, line: number): Found[] {
    if (!isObject(value)) return [{ line, reason: 'Not a JSON object.' }];
    const importer = this.importers.find((candidate) => candidate.recognises(value));
    if (!importer) return [{ line, reason: UNKNOWN_FORMAT }];
    this.recognised++;
    return importer.read(value, line);
  }
}
