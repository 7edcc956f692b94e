import type { AgentLogs } from '@/adapters/clients/agent-logs';
import { safeText } from '@/cli/output';
import { sum } from '@/core/arithmetic';
import { formatBytes, formatCount, plural } from '@/core/format/number';
import type { ImportReport } from '@/core/importers/report';
import type { ImportProgress } from '@/services/import/import-files';

const REJECTIONS_SHOWN = 20;
const PASSED_OVER_SHOWN = 5;

export function describeImport({ imported, duplicates, rejected, rejected_count, passed_over }: ImportReport): string {
  const lines = rejected.slice(0, REJECTIONS_SHOWN).map(({ file, line, reason }) => `${file}:${line}: ${reason}`);
  const unshown = rejected_count - lines.length;
  if (unshown > 0) lines.push(`… and ${formatCount(unshown)} more; --json lists ${formatCount(rejected.length)}.`);
  if (passed_over.length > 0) {
    const names = passed_over.slice(0, PASSED_OVER_SHOWN).join(', ');
    const more = passed_over.length > PASSED_OVER_SHOWN ? ', …' : '';
    lines.push(`Skipped ${plural(passed_over.length, 'file')} without captures, logs or traces: ${names}${more}`);
  }
  const counts = [
    plural(imported, 'capture'),
    plural(duplicates, 'duplicate'),
    `${formatCount(rejected_count)} rejected`,
  ];
  return safeText([...lines, `Imported ${counts.join('; ')}.`].join('\n'));
}

export function describeProgress({ bytes, total_bytes, report: { imported } }: ImportProgress): string {
  const total = total_bytes >= bytes ? ` of ${formatBytes(total_bytes)}` : '';
  return `Read ${formatBytes(bytes)}${total}; imported ${plural(imported, 'capture')}`;
}

export function describeAgentLogs(clients: AgentLogs[]): string {
  const found = clients.filter(({ files }) => files.length > 0);
  const width = Math.max(...clients.map(({ title }) => title.length));
  const lines = (found.length > 0 ? found : clients).map(({ title, folder, files }) => {
    const amount = `: ${plural(files.length, 'file')}, ${formatBytes(sum(files.map(({ size }) => size)))}`;
    return `  ${title.padEnd(width)}  ${folder}${files.length > 0 ? amount : ''}`;
  });
  return [found.length > 0 ? 'Found these agent logs:' : 'Found no agent logs yet. Looked in:', ...lines].join('\n');
}
