import type { StructuredPatchHunk } from 'diff';
import { type ChangedFile, changedFiles } from './changed-files';
import { hunkHeader, lineHunks } from './line-hunks';
import type { SkillSnapshot } from './skill';
import type { DiffHunk, DiffLine, FileDiff, SkillDiff } from './skill-diff';
import { textOf } from './skill-file';
import { type MarkBudget, markWords } from './word-marks';

const MARK_STEPS = 5_000_000;
const KINDS: Record<string, DiffLine['kind']> = { ' ': 'context', '-': 'removed', '+': 'added' };

/** What changed between two versions, for people to read. */
export function diffSkills(from: SkillSnapshot, to: SkillSnapshot): SkillDiff {
  const budget = { steps: MARK_STEPS };
  const files = changedFiles(from, to)
    .map((file): FileDiff => ({ ...diffFile(file, budget), executable: file.executable }))
    .filter(
      ({ status, binary, hunks, executable }) =>
        status !== 'changed' || binary || executable !== undefined || hunks.length > 0,
    );
  const total = (key: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[key], 0);
  return { files, added: total('added'), removed: total('removed') };
}

function diffFile({ path, before, after }: ChangedFile, budget: MarkBudget): FileDiff {
  const status = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
  const [old, next] = [comparableText(before), comparableText(after)];
  if (old === null || next === null) return { path, status, binary: true, added: 0, removed: 0, hunks: [] };
  const hunks = lineHunks(old, next).map((hunk) => readableHunk(hunk, budget));
  const lines = hunks.flatMap((hunk) => hunk.lines);
  const count = (kind: DiffLine['kind']): number => lines.filter((line) => line.kind === kind).length;
  return { path, status, binary: false, added: count('added'), removed: count('removed'), hunks };
}

/** Every line, the last too, ends in a plain newline. Null for a file that is not text. */
function comparableText(content: Uint8Array | undefined): string | null {
  const text = content === undefined ? '' : (textOf(content)?.replace(/\r\n?/g, '\n') ?? null);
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
