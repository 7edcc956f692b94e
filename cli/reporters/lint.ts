import pc from 'picocolors';
import { safeText } from '@/cli/output';
import { plural } from '@/core/format/number';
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
