import type { DiffLine, FileDiff } from './skill-diff';

/** A hunk, or the unchanged lines between two. Those have `lines` only where the file's text is at hand. */
export interface Stretch {
  folded: boolean;
  count: number;
  lines: DiffLine[];
}

export type LinePair = [old: DiffLine | null, next: DiffLine | null];

/** A file from top to bottom. `text` is its newer version. */
export function stretchesOf({ hunks }: FileDiff, text?: string): Stretch[] {
  const source = text ? text.replace(/\r\n?/g, '\n').replace(/\n$/, '').split('\n') : [];
  const stretches: Stretch[] = [];
  const seen = { old: 0, next: 0 };

  function foldUpTo(last: number): void {
    if (last <= seen.next) return;
    const lines = source.slice(seen.next, last).map((line, index): DiffLine => {
      const numbers = { old_line: seen.old + index + 1, new_line: seen.next + index + 1 };
      return { kind: 'context', ...numbers, segments: [{ text: line, changed: false }] };
    });
    stretches.push({ folded: true, count: last - seen.next, lines });
  }

  for (const { lines } of hunks) {
    foldUpTo((lines.find((line) => line.new_line !== null)?.new_line ?? 0) - 1);
    stretches.push({ folded: false, count: lines.length, lines });
    seen.old = lines.findLast((line) => line.old_line !== null)?.old_line ?? seen.old;
    seen.next = lines.findLast((line) => line.new_line !== null)?.new_line ?? seen.next;
  }
  foldUpTo(source.length);
  return stretches;
}

/** For a side-by-side view: each added line goes beside the next removed one of its block. */
export function pairLines(lines: DiffLine[]): LinePair[] {
  const pairs: LinePair[] = [];
  let open = 0;
  for (const line of lines) {
    if (line.kind === 'context') open = pairs.push([line, line]);
    else if (line.kind === 'removed') pairs.push([line, null]);
    else {
      pairs[open] = [pairs[open]?.[0] ?? null, line];
      open++;
    }
  }
  return pairs;
}
