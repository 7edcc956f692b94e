import { LIMITS } from '@/core/limits';
import type { Entry } from './splitter';

export const TOO_LARGE = `Larger than the limit of ${LIMITS.documentBytes / 2 ** 20} MB for one line or document.`;

/** The pieces of one entry. Past the size limit they are counted and dropped, so memory stays bounded. */
export class HeldBytes {
  private pieces: Uint8Array[] = [];
  size = 0;

  constructor(private readonly parse: (bytes: Uint8Array, line: number) => Entry[]) {}

  add(piece: Uint8Array): void {
    this.size += piece.length;
    if (this.size > LIMITS.documentBytes) this.pieces = [];
    else if (piece.length > 0) this.pieces.push(piece);
  }

  /** The entry as it stands; none if it is blank. */
  peek(line: number): Entry[] {
    if (this.size > LIMITS.documentBytes) return [{ line, reason: TOO_LARGE }];
    const [first, second] = this.pieces;
    return first ? this.parse(second ? Buffer.concat(this.pieces) : first, line) : [];
  }

  take(line: number): Entry[] {
    const entries = this.peek(line);
    this.clear();
    return entries;
  }

  clear(): void {
    this.pieces = [];
    this.size = 0;
  }
}
