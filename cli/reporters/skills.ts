import pc from 'picocolors';
import { joinNonEmpty, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatShare, plural, UNKNOWN } from '@/core/format/number';
import { type DiffLine, describeModeChange, type FileDiff, type SkillDiff } from '@/core/skills/skill-diff';
import { costPerLoad, failureRate, isNeverLoaded, type SkillUsage } from '@/core/skills/usage';
import type { LintReport } from '@/services/skills/lint-skills';

/** `file:line` leads, so that editors and terminals can jump there. */
export function describeLint({ skills, errors, warnings, findings }: LintReport): string {
  const lines = findings.flatMap(({ file, line, severity, rule, message, fix }) => [
    `${safeText(file)}:${line}: ${(severity === 'error' ? pc.red : pc.yellow)(severity)} ${pc.dim(rule)} ${safeText(message)}`,
    `  Fix: ${safeText(fix)}`,
  ]);
  const total = findings.length === 0 ? 'nothing to fix' : `${plural(errors, 'error')}, ${plural(warnings, 'warning')}`;
  return [...lines, `${plural(skills, 'skill')} checked: ${total}.`].join('\n');
}

export function describeUsage(skills: SkillUsage[]): string {
  if (skills.length === 0) return 'No captured call has listed or loaded a skill yet.';
  const rows = skills.map(({ name, loaded, listed }) => [
    name,
    isNeverLoaded({ name, loaded, listed }) ? 'never loaded' : formatCount(loaded?.loads ?? 0),
    formatShare(failureRate(loaded)),
    costPerLoad(loaded) === undefined ? UNKNOWN : formatUsd(costPerLoad(loaded)),
    loaded ? formatUsd(loaded.cost_usd) : UNKNOWN,
    formatShare(listed?.share),
    formatCompact(listed?.tokens),
    listed ? formatUsd(listed.cost_usd) : UNKNOWN,
  ]);
  return table(
    ['Skill', 'Loads', 'Failing', 'Cost per load', 'Cost', 'Listed on', 'Tokens on listing', 'Spent on listing'],
    rows,
  );
}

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
  const summary = joinNonEmpty([status, describeModeChange(file), binary ? 'not text' : `+${added} -${removed}`], ', ');
  const title = `${pc.bold(safeText(path))} ${pc.dim(`(${summary})`)}`;
  return [title, ...hunks.flatMap(({ header, lines }) => [pc.cyan(header), ...lines.map(lineText)])];
}

function lineText({ kind, segments }: DiffLine): string {
  const { mark, colour } = STYLES[kind];
  return colour(
    mark + segments.map(({ text, changed }) => (changed ? pc.inverse(safeText(text)) : safeText(text))).join(''),
  );
}
