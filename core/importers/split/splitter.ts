import { LIMITS } from '@/core/limits';

/** A line or document that could not be used. */
export interface Problem {
  line: number;
  reason: string;
}

/** One JSON value of the input, with the line on which it starts. */
export type Entry = { line: number; value: unknown } | Problem;

/** Cuts a stream of bytes into entries. How the bytes are chunked never changes the result. */
export interface Splitter {
  push(chunk: Uint8Array): Entry[];
  /** The input is over: what is left is an entry, whole or cut. */
  end(): Entry[];
  /** The input may grow: what is left is an entry only if it is whole. */
  pause(): Entry[];
  /** The line that reading has reached. */
  readonly line: number;
  /** Whether bytes are waiting for the rest of their entry. */
  readonly unfinished: boolean;
}

export const BYTE = {
  tab: 0x09,
  newline: 0x0a,
  carriageReturn: 0x0d,
  space: 0x20,
  quote: 0x22,
  comma: 0x2c,
  colon: 0x3a,
  backslash: 0x5c,
  openList: 0x5b,
  closeList: 0x5d,
  openObject: 0x7b,
  closeObject: 0x7d,
} as const;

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
