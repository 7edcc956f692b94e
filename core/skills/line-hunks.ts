import { type StructuredPatchHunk, structuredPatch } from 'diff';

const CONTEXT = 3;
/** The search for a shortest diff costs about the square of its length, or at worst its length times the text's. */
const MAX_EDITS = 1500;
const MAX_STEPS = 30_000_000;

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The hunks of a unified diff. Texts too unlike for a quick search get one hunk that replaces all that differs. */
export function lineHunks(before: string, after: string): StructuredPatchHunk[] {
  const [old, next] = [linesOf(before), linesOf(after)];
  const maxEditLength = Math.min(MAX_EDITS, Math.ceil(MAX_STEPS / (old.length + next.length + 1)));
  const patch = structuredPatch('', '', before, after, '', '', { context: CONTEXT, maxEditLength });
  return patch?.hunks ?? [replacement(old, next)];
}

function replacement(old: string[], next: string[]): StructuredPatchHunk {
  const shorter = Math.min(old.length, next.length);
  let head = 0;
  while (head < shorter && old[head] === next[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === next.at(-1 - tail)) tail++;

  const start = Math.max(0, head - CONTEXT);
  const [before, after] = [old.slice(start, head), old.slice(old.length - tail).slice(0, CONTEXT)];
  const [removed, added] = [old.slice(head, old.length - tail), next.slice(head, next.length - tail)];
  const context = before.length + after.length;
  return {
    oldStart: start + 1,
    oldLines: context + removed.length,
    newStart: start + 1,
    newLines: context + added.length,
    lines: [marked(' ', before), marked('-', removed), marked('+', added), marked(' ', after)].flat(),
  };
}

function marked(mark: string, lines: string[]): string[] {
  return lines.flatMap((line) =>
    line.endsWith('\n') ? mark + line.slice(0, -1) : [mark + line, '\\ No newline at end of file'],
  );
}

/** An empty range is named by the line before it. */
export function hunkHeader({ oldStart, oldLines, newStart, newLines }: StructuredPatchHunk): string {
  const range = (start: number, count: number): string => `${count === 0 ? start - 1 : start},${count}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`;
}
