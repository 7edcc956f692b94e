import { HeldBytes } from './held-bytes';
import { parseEntry } from './parse-entry';
import { BYTE, type Entry, isBlank, type Splitter } from './splitter';

/** JSON Lines: a bad line never affects its neighbours. */
export class LineSplitter implements Splitter {
  private readonly held = new HeldBytes(parseEntry);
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
      if (!this.unfinished && isBlank(bytes[start])) {
        if (bytes[start++] === BYTE.newline) this.line++;
        continue;
      }
      const newline = bytes.indexOf(BYTE.newline, start);
      this.held.add(bytes.subarray(start, newline === -1 ? undefined : newline));
      if (newline === -1) break;
      entries.push(...this.held.take(this.line++));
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
}
