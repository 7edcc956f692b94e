import pc from 'picocolors';
import { safeText } from '@/cli/output';
import { type DiffLine, describeModeChange, type FileDiff, type SkillDiff } from '@/core/skills/skill-diff';

const STYLES = {
  context: { mark: ' ', colour: String },
  removed: { mark: '-', colour: pc.red },
  added: { mark: '+', colour: pc.green },
} as const;

/** A unified diff for the terminal, with the words that changed in reverse video. */
export function describeSkillDiff({ files }: SkillDiff): string {
  if (files.length === 0) return 'No differences, line endings aside.';
  return files.flatMap(fileLines).join('\n');
}

function fileLines(file: FileDiff): string[] {
  const { path, status, binary, added, removed, hunks } = file;
  const summary = [status, describeModeChange(file), binary ? 'not text' : `+${added} -${removed}`]
    .filter(Boolean)
    .join(', ');
  const title = `${pc.bold(safeText(path))} ${pc.dim(`(${summary})`)}`;
  return [title, ...hunks.flatMap(({ header, lines }) => [pc.cyan(header), ...lines.map(lineText)])];
}

function lineText({ kind, segments }: DiffLine): string {
  const { mark, colour } = STYLES[kind];
  return colour(
    mark + segments.map(({ text, changed }) => (changed ? pc.inverse(safeText(text)) : safeText(text))).join(''),
  );
}
