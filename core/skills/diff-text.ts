import { diffArrays, type StructuredPatchHunk } from 'diff';
import { hunkHeader, lineHunks } from './line-hunks';
import type { DiffHunk, DiffLine, DiffSegment, FileDiff } from './skill-diff';

const MARK_STEPS = 5_000_000;
const KINDS: Record<string, DiffLine['kind']> = { ' ': 'context', '-': 'removed', '+': 'added' };

/** One file's text on one side: undefined where there is no such file, and null where it is not text. */
export type SideText = string | null | undefined;

/** The work that marking words may take, to be shared by all the files of one diff. */
export function markBudget(): MarkBudget {
  return { steps: MARK_STEPS };
}

export function diffText(path: string, before: SideText, after: SideText, budget: MarkBudget): FileDiff {
  const status = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
  if (before === null || after === null) return { path, status, binary: true, added: 0, removed: 0, hunks: [] };
  const hunks = lineHunks(comparable(before), comparable(after)).map((hunk) => readableHunk(hunk, budget));
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const count = (kind: DiffLine['kind']): number => lines.filter((line) => line.kind === kind).length;
  return { path, status, binary: false, added: count('added'), removed: count('removed'), hunks };
}

/** Every line, the last too, ends in a plain newline. */
function comparable(given: string = ''): string {
  const text = given.replace(/\r\n?/g, '\n');
  return text && !text.endsWith('\n') ? `${text}\n` : text;
}

function readableHunk(hunk: StructuredPatchHunk, budget: MarkBudget): DiffHunk {
  let { oldStart: oldLine, newStart: newLine } = hunk;
  const lines = hunk.lines.map((line): DiffLine => {
    const kind = KINDS[line.charAt(0)] ?? 'context';
    const [old_line, new_line] = [kind === 'added' ? null : oldLine++, kind === 'removed' ? null : newLine++];
    return { kind, old_line, new_line, segments: [{ text: line.slice(1), changed: false }] };
  });

  const blocks: DiffLine[][] = [[]];
  for (const line of lines) {
    if (line.kind === 'context') blocks.push([]);
    else blocks.at(-1)?.push(line);
  }
  for (const block of blocks) {
    const only = (kind: DiffLine['kind']): DiffLine[] => block.filter((line) => line.kind === kind);
    markWords(only('removed'), only('added'), budget);
  }
  return { header: hunkHeader(hunk), lines };
}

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
function markWords(removed: DiffLine[], added: DiffLine[], budget: MarkBudget): void {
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
  const oldSegments = parts.flatMap((part) => (part.added ? [] : { text: part.text, changed: part.removed }));
  const newSegments = parts.flatMap((part) => (part.removed ? [] : { text: part.text, changed: part.added }));
  setSegments(removed, oldSegments);
  setSegments(added, newSegments);
}

function textOfLines(lines: DiffLine[]): string {
  return lines.map((line) => line.segments.map((segment) => segment.text).join('')).join('\n');
}

/** Splits a block's segments into its lines, joining changed words that only a space keeps apart. */
function setSegments(lines: DiffLine[], segments: DiffSegment[]): void {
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
