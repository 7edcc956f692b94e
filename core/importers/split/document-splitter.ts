import { parseEntry } from './parse-entry';
import { BYTE, type Entry, HeldBytes, type Splitter } from './splitter';

const BYTE_ORDER_MARK = new Set([0xef, 0xbb, 0xbf]);

/**
 * JSON that spans lines: objects one after another, or the items of a list of any size. It follows strings and
 * brackets only to find where each value ends, and leaves the judging to the parser.
 */
export class DocumentSplitter implements Splitter {
  private readonly held = new HeldBytes(parseEntry);
  line = 1;
  private inList = false;
  private inValue = false;
  private valueLine = 1;
  private depth = 0;
  private inString = false;
  private escaped = false;
  /** The last byte outside a string that was not white space. */
  private previous = 0;
  /** White space since the start of the line; -1 once anything else has been seen on it. */
  private indent = 0;
  private valueIndent = 0;

  get unfinished(): boolean {
    return this.inValue || this.inList;
  }

  push(chunk: Uint8Array): Entry[] {
    const entries: Entry[] = [];
    let start = 0;
    const finishBefore = (end: number): void => {
      this.held.add(chunk.subarray(start, end));
      entries.push(...this.held.take(this.valueLine));
      this.inValue = false;
    };
    for (let at = 0; at < chunk.length; at++) {
      if (this.inString) at = this.passString(chunk, at);
      const byte = chunk[at];
      if (byte === undefined) break;
      if (this.inValue && this.endsBefore(byte)) finishBefore(at);
      if (byte <= BYTE.space) {
        this.passBlank(byte);
        continue;
      }
      if (!this.inValue && this.opensValue(byte)) start = at;
      if (this.inValue && this.closesValue(byte)) finishBefore(at + 1);
      this.previous = byte;
      this.indent = -1;
    }
    if (this.inValue) this.held.add(chunk.subarray(start));
    return entries;
  }

  end(): Entry[] {
    if (this.inValue) return this.held.take(this.valueLine);
    return this.inList ? [{ line: this.line, reason: 'The list breaks off before its closing "]".' }] : [];
  }

  pause(): Entry[] {
    return [];
  }

  /** The first position past the open string. A line break, which no valid string holds, ends it too. */
  private passString(chunk: Uint8Array, from: number): number {
    const { newline, quote, backslash } = BYTE;
    let { escaped } = this;
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at];
      if (byte === newline || (byte === quote && !escaped)) {
        this.inString = false;
        this.escaped = false;
        return byte === quote ? at + 1 : at;
      }
      escaped = byte === backslash && !escaped;
    }
    this.escaped = escaped;
    return chunk.length;
  }

  private passBlank(byte: number): void {
    if (byte === BYTE.newline) {
      this.line++;
      this.indent = 0;
    } else if (this.indent >= 0) this.indent++;
  }

  /** Anything but an object ends at a separator. A broken object ends where the next one visibly begins. */
  private endsBefore(byte: number): boolean {
    if (this.depth === 0) {
      return byte === BYTE.newline || (this.inList && (byte === BYTE.comma || byte === BYTE.closeList));
    }
    if (byte !== BYTE.openObject || this.indent < 0 || this.indent > this.valueIndent) return false;
    const mayFollow = this.previous === BYTE.openList || this.previous === BYTE.comma || this.previous === BYTE.colon;
    return !mayFollow;
  }

  private opensValue(byte: number): boolean {
    if (byte === BYTE.comma || BYTE_ORDER_MARK.has(byte)) return false;
    if (byte === (this.inList ? BYTE.closeList : BYTE.openList)) {
      this.inList = !this.inList;
      return false;
    }
    this.inValue = true;
    this.valueLine = this.line;
    this.valueIndent = Math.max(this.indent, 0);
    this.depth = 0;
    return true;
  }

  private closesValue(byte: number): boolean {
    if (byte === BYTE.quote) this.inString = true;
    else if (byte === BYTE.openObject || byte === BYTE.openList) this.depth++;
    else if ((byte === BYTE.closeObject || byte === BYTE.closeList) && this.depth > 0) return --this.depth === 0;
    return false;
  }
}
