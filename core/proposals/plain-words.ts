/** Lower-case words between single spaces, so that case, punctuation and digit grouping cannot disguise a copy. */
export function plainWords(text: string): string {
  const ungrouped = text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/(?<=\d),(?=\d{3})/g, '');
  return (ungrouped.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join(' ');
}

/** Every run of `length` words in a text. */
export function wordRuns(text: string, length: number): string[] {
  const words = plainWords(text).split(' ');
  return words.slice(length - 1).map((_, start) => words.slice(start, start + length).join(' '));
}

/** A file before and after an edit, each with plain newlines. */
export interface TextChange {
  before: string;
  after: string;
}

/** The runs of words that an edit brought in. */
export function newWordRuns({ before, after }: TextChange, length: number): Set<string> {
  const known = new Set(wordRuns(before, length));
  return new Set(wordRuns(after, length).filter((run) => !known.has(run)));
}

/** The lines that an edit added or changed. */
export function newLines({ before, after }: TextChange): string {
  const known = new Set(before.split('\n'));
  return after
    .split('\n')
    .filter((line) => !known.has(line))
    .join('\n');
}
