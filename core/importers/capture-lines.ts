import { checkRecord } from '@/core/captures/record-schema';
import { asNumber, asText, type JsonObject } from '@/core/json';
import { exceedsNesting, tryParseExactJson } from '@/core/json-text';
import { LIMITS } from '@/core/limits';
import type { Found, Importer } from './importer';

/** Every format's records pass the same check, so that whatever is stored can be exported and imported again. */
export function checkedRecord(value: unknown, line: number): Found {
  return { line, ...checkRecord(value) };
}

/** Skillgauge's own format. */
export const captureLines: Importer = {
  recognises: (entry) => 'request' in entry || 'response' in entry || 'messages' in entry || 'calls' in entry,
  read: (entry, line) => [checkedRecord(entry, line)],
  flush: () => [],
};

/** Escaping makes a character six bytes at most, which leaves a part's line within the limit. */
const PART_LENGTH = LIMITS.documentBytes / 8;
/** A body or a tool's arguments may nest as deeply as a line, and lie some levels down in their capture. */
const CAPTURE_NESTING = 2 * LIMITS.nesting + 20;

/** The lines of a capture's JSON: itself, or its parts where it is too large or too deep for one line. */
export function linesOfCapture(json: string): string[] {
  // A list of lines, as `--json` writes, adds a level and a comma.
  if (Buffer.byteLength(json) < LIMITS.documentBytes - 2 && !exceedsNesting(json, LIMITS.nesting - 1)) return [json];
  const parts = Math.ceil(json.length / PART_LENGTH);
  return Array.from({ length: parts }, (_, at) =>
    JSON.stringify({ capture_part: at + 1, parts, text: json.slice(at * PART_LENGTH, (at + 1) * PART_LENGTH) }),
  );
}

/** Joins those parts again. Whatever is wrong with a capture is reported once, at its first line. */
export class CaptureParts implements Importer {
  /** `texts` is null once the capture has been rejected. */
  private open: { line: number; parts: number; last: number; length: number; texts: string[] | null } | undefined;

  recognises(entry: JsonObject): boolean {
    return 'capture_part' in entry && 'parts' in entry && 'text' in entry;
  }

  read(entry: JsonObject, line: number): Found[] {
    const [part, parts, text] = [asNumber(entry.capture_part) ?? 0, asNumber(entry.parts) ?? 0, asText(entry.text)];
    const found = this.open && (part <= this.open.last || parts !== this.open.parts) ? this.flush(false) : [];
    this.open ??= { line, parts, last: 0, length: 0, texts: [] };
    const { open } = this;
    if (part !== open.last + 1 || text === null) found.push(...this.reject(this.lacking()));
    open.last = part;
    open.length += text?.length ?? 0;
    if (open.length > LIMITS.captureBytes)
      found.push(
        ...this.reject(`Larger than the limit of ${LIMITS.captureBytes / 2 ** 20} MB for a capture in parts.`),
      );
    open.texts?.push(text ?? '');
    if (part < parts) return found;
    this.open = undefined;
    return open.texts ? [...found, joined(open.texts.join(''), open.line)] : found;
  }

  flush(growing: boolean): Found[] {
    if (growing) return [];
    const found = this.reject(this.lacking());
    this.open = undefined;
    return found;
  }

  private lacking(): string {
    return `A capture in ${this.open?.parts} parts lacks part ${(this.open?.last ?? 0) + 1}.`;
  }

  private reject(reason: string): Found[] {
    if (!this.open?.texts) return [];
    this.open.texts = null;
    return [{ line: this.open.line, reason }];
  }
}

function joined(json: string, line: number): Found {
  if (exceedsNesting(json, CAPTURE_NESTING))
    return { line, reason: `JSON nesting is deeper than the limit of ${CAPTURE_NESTING} for a capture in parts.` };
  const value = tryParseExactJson(json);
  return value === undefined
    ? { line, reason: 'The parts of a capture are not valid JSON together.' }
    : checkedRecord(value, line);
}
