export const MASK = '[REDACTED]';

/** The start and end of a secret within a text. */
export type Span = [start: number, end: number];

/**
 * Finds one kind of secret. `clue` is a pattern that is quick to scan for, and `locate` looks closer at each hit.
 * All clues are also joined into one pattern, so a clue has no back-reference, and no flag but `g`.
 * A span never holds half of an escape or a quote that ends a string, so that masked JSON is still JSON.
 */
export interface Rule {
  clue: RegExp;
  locate(text: string, clue: RegExpExecArray): Span | null;
}

/** Runs a sticky pattern at one position. */
export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

// In serialised text a word can follow the letter or digits of an escape: `\n`, `\u0022`, `%20`, a colour code.
const WORD_START = /(?:(?<![\w-])|(?<=\\[nrtbf]|\\u[\da-fA-F]{4}|%[\dA-F]{2}|\[[\d;]{1,12}m))(?!(?<=\\)[nrtbfu])/y;

export function startsWord(text: string, index: number): boolean {
  return matchAt(WORD_START, text, index) !== null;
}

/** Stands for a secret without being one: `${API_KEY}`, `<your key>`, `YOUR_API_KEY`, `****`, or our own mask. */
export function isPlaceholder(value: string): boolean {
  return /^(?:(?:Bearer|Basic|Token) )?(?:\$\{|\$[A-Z_][A-Z\d_]*$|\{\{|\{\w+\}$|<[\w -]+>$|\[REDACTED\]$|(?:your|YOUR)[_-]|token$|[A-Z]+(?:_[A-Z]+)+$|[*.x]*$)/.test(
    value,
  );
}

/** Has what words and identifiers lack: digits among its letters, or case that keeps changing. */
export function looksRandom(value: string): boolean {
  return (/\d/.test(value) && /[a-z]/i.test(value)) || (value.match(/[a-z][A-Z]/g)?.length ?? 0) > value.length / 6;
}
