import { DocumentSplitter } from './document-splitter';
import { parseEntry } from './parse-entry';
import { BYTE, type Entry, HeldBytes, type Splitter } from './splitter';

/** Joining files that lack a last newline puts several objects on one line. They count if every one is whole. */
function parseLine(bytes: Uint8Array, line: number): Entry[] {
  const entries = parseEntry(bytes, line);
  if (!entries.some((entry) => 'reason' in entry && entry.reason.includes('after JSON'))) return entries;
  const splitter = new DocumentSplitter();
  const parts = [...splitter.push(bytes), ...splitter.end()];
  return parts.every((part) => 'value' in part) ? parts.map((part) => ({ ...part, line })) : entries;
}

/** JSON Lines: a bad line never affects its neighbours. */
export class LineSplitter implements Splitter {
  private readonly held = new HeldBytes(parseLine);
  line = 1;

  get unfinished(): boolean {
    return this.held.size > 0;
  }

  push(chunk: Uint8Array): Entry[] {
    const entries: Entry[] = [];
    // A Buffer searches many times faster than a plain typed array.
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    let start = 0;
    while (start < bytes.length) {
      if (!this.unfinished) start = this.passBlanks(bytes, start);
      const newline = bytes.indexOf(BYTE.newline, start);
      this.held.add(bytes.subarray(start, newline === -1 ? undefined : newline));
      if (newline === -1) break;
      for (const entry of this.held.take(this.line++)) entries.push(entry);
      start = newline + 1;
    }
    return entries;
  }

  end(): Entry[] {
    return this.held.take(this.line);
  }

  pause(): Entry[] {
    const entries = this.held.peek(this.line);
    if (entries.some((entry) => 'reason' in entry)) return [];
    this.held.clear();
    return entries;
  }

  private passBlanks(bytes: Uint8Array, from: number): number {
    const { newline, space, tab, carriageReturn } = BYTE;
    let at = from;
    for (; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === newline) this.line++;
      else if (byte !== space && byte !== tab && byte !== carriageReturn) break;
    }
    return at;
  }
}
