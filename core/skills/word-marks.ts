import { diffArrays } from 'diff';
import type { DiffLine, DiffSegment } from './skill-diff';

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const WORD = new RegExp(String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_]){1,200}|[^\S\n]+|[^]`, 'gu');

const MAX_EDITS = 400;
const MAX_BLOCK_LENGTH = 50_000;
/** Below this share of common text a block is a rewrite, and marks on its stray common words would only distract. */
const MIN_SHARED = 0.4;

/** How much searching one whole diff may still do. Blocks that come after it is spent get no marks. */
export interface MarkBudget {
  steps: number;
}

/** Marks the words that differ between a run of removed lines and the added lines that follow it. */
export function markWords(removed: DiffLine[], added: DiffLine[], budget: MarkBudget): void {
  const [before, after] = [textOfLines(removed), textOfLines(added)];
  if (before === '' || after === '' || budget.steps <= 0 || before.length + after.length > MAX_BLOCK_LENGTH) return;
  const comparator = (a: string, b: string): boolean => {
    budget.steps--;
    return a === b;
  };
  const changes = diffArrays<string>(before.match(WORD) ?? [], after.match(WORD) ?? [], {
    comparator,
    maxEditLength: MAX_EDITS,
  });
  if (changes === undefined) return;

  const parts = changes.map(({ value, ...change }) => ({ ...change, text: value.join('') }));
  const shared = parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.text.trim().length), 0);
  if (shared < MIN_SHARED * Math.min(before.length, after.length)) return;
  spread(
    removed,
    parts.flatMap((part) => (part.added ? [] : { text: part.text, changed: part.removed })),
  );
  spread(
    added,
    parts.flatMap((part) => (part.removed ? [] : { text: part.text, changed: part.added })),
  );
}

function textOfLines(lines: DiffLine[]): string {
  return lines.map((line) => line.segments.map((segment) => segment.text).join('')).join('\n');
}

/** Deals a block's segments back out to its lines, joining changed words that only a space keeps apart. */
function spread(lines: DiffLine[], segments: DiffSegment[]): void {
  const rows: DiffSegment[][] = [[]];
  for (const [index, segment] of segments.entries()) {
    const bridges = segment.text === ' ' && segments[index - 1]?.changed && segments[index + 1]?.changed;
    const changed = segment.changed || bridges === true;
    for (const [offset, text] of segment.text.split('\n').entries()) {
      if (offset > 0) rows.push([]);
      const row = rows.at(-1) as DiffSegment[];
      const last = row.at(-1);
      if (last?.changed === changed) last.text += text;
      else if (text !== '') row.push({ text, changed });
    }
  }
  for (const [index, line] of lines.entries()) line.segments = rows[index] ?? [];
}
