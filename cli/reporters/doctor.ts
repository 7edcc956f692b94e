import pc from 'picocolors';
import { safeText } from '@/cli/output';
import { plural } from '@/core/format/number';
import type { Check } from '@/core/system/check';

const MARKS: Record<Check['status'], string> = {
  ok: pc.green('ok  '),
  warn: pc.yellow('warn'),
  fail: pc.red('FAIL'),
  skipped: pc.dim('skip'),
};

export function describeChecks(checks: Check[]): string {
  const width = Math.max(...checks.map(({ name }) => name.length));
  const newLine = `\n${' '.repeat(width + 8)}`;
  const lines = checks.map(({ name, status, detail, fix }) => {
    const text = safeText(fix ? `${detail}\nFix: ${fix}` : detail).replaceAll('\n', newLine);
    return `${MARKS[status]}  ${name.padEnd(width)}  ${text}`;
  });
  const count = (wanted: Check['status']): number => checks.filter(({ status }) => status === wanted).length;
  const verdict = count('fail') > 0 ? `${plural(count('fail'), 'check')} failed` : 'Skillgauge is ready';
  return [...lines, '', `${verdict}${count('warn') > 0 ? `, with ${plural(count('warn'), 'warning')}` : ''}.`].join(
    '\n',
  );
}
