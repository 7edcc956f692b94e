import type { StructuredPatchHunk } from 'diff';
import { hunkHeader, lineHunks } from './line-hunks';
import type { DiffHunk, DiffLine, FileDiff } from './skill-diff';
import { type MarkBudget, markWords } from './word-marks';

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
