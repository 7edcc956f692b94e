import { note, safeText } from '@/cli/output';
import { formatBytes, formatCount, plural } from '@/core/format/number';
import type { ImportReport } from '@/core/importers/report';
import type { ImportProgress } from '@/services/import/import-files';

const REJECTIONS_SHOWN = 20;
const PASSED_OVER_SHOWN = 5;
const CLEAR_LINE = '\r\x1b[K';

export function describeImport({ imported, duplicates, rejected, rejected_count, passed_over }: ImportReport): string {
  const lines = rejected.slice(0, REJECTIONS_SHOWN).map(({ file, line, reason }) => `${file}:${line}: ${reason}`);
  const unshown = rejected_count - lines.length;
  if (unshown > 0) lines.push(`… and ${formatCount(unshown)} more; --json lists ${formatCount(rejected.length)}.`);
  if (passed_over.length > 0) {
    const names = passed_over.slice(0, PASSED_OVER_SHOWN).join(', ');
    const more = passed_over.length > PASSED_OVER_SHOWN ? ', …' : '';
    lines.push(`Passed over ${plural(passed_over.length, 'file')} without captures, logs or traces: ${names}${more}`);
  }
  const counts = [
    plural(imported, 'capture'),
    plural(duplicates, 'duplicate'),
    `${formatCount(rejected_count)} rejected`,
  ];
  return safeText([...lines, `Imported ${counts.join('; ')}.`].join('\n'));
}

/** One line that is rewritten on a terminal; elsewhere, a new line now and then. */
export function showImportProgress(): { update(progress: ImportProgress): void; clear(): void } {
  const { isTTY } = process.stderr;
  const intervalMs = isTTY ? 200 : 5000;
  let shownAt = performance.now();
  return {
    update({ bytes, total_bytes, report }) {
      if (performance.now() - shownAt < intervalMs) return;
      shownAt = performance.now();
      const total = total_bytes >= bytes ? ` of ${formatBytes(total_bytes)}` : '';
      const text = `Read ${formatBytes(bytes)}${total}; imported ${plural(report.imported, 'capture')}`;
      if (isTTY) process.stderr.write(CLEAR_LINE + text);
      else note(text);
    },
    clear() {
      if (isTTY) process.stderr.write(CLEAR_LINE);
    },
  };
}
