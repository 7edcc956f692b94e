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
