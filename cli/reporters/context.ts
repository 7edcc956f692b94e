import pc from 'picocolors';
import { safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { CONTEXT_KINDS } from '@/core/captures/views';
import {
  coverageNote,
  FINDING_LABELS,
  type Finding,
  type FindingReport,
  possibleSaving,
} from '@/core/context/findings/finding';
import { KIND_LABELS } from '@/core/context/kinds';
import type { SessionContext } from '@/core/context/session-context';
import { formatUsd } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';

function describeFinding(finding: Finding): string {
  const { kind, name, team, cost_usd, tokens, calls, since, parts, evidence } = finding;
  const heaviest = parts.slice(0, 3).map((part) => `${part.name} (${formatCount(part.tokens)})`);
  const lines = [
    `${formatCount(tokens)} tokens on each of ${plural(calls, 'call')} of team ${team}, since ${since}`,
    finding.summary,
    ...(heaviest.length > 0 ? [`Heaviest: ${heaviest.join(', ')}`] : []),
    `Next: ${finding.next_step}`,
    `First capture: ${evidence[0]}`,
  ];
  const cost = cost_usd === null ? formatUsd(null) : `${formatUsd(cost_usd)} a month`;
  const saving = cost_usd === 0 ? `No recent cost (${formatUsd(finding.spent_usd)} so far)` : cost;
  return [pc.bold(safeText(`${saving}  ${FINDING_LABELS[kind]}: ${name}`)), ...lines.map(safeText)].join('\n  ');
}

export function describeFindings(report: FindingReport): string {
  const findings = report.items.length > 0 ? report.items.map(describeFinding) : ['No findings.'];
  const total = `Possible saving: ${formatUsd(possibleSaving(report.items))} a month, of ${formatUsd(report.recent_spent_usd)} spent on traffic in 30 days.`;
  return [...findings, `${total}\n${pc.dim(coverageNote(report))}`].join('\n\n');
}

export function describeSession({ turns, paging: { page, size, total } }: SessionContext): string {
  const kinds = CONTEXT_KINDS.filter((kind) => turns.some(({ context }) => context[kind] > 0));
  const rows = turns.map(({ turn, input_tokens, context }) =>
    [turn, input_tokens, ...kinds.map((kind) => context[kind])].map(formatCount),
  );
  const more = page * size < total ? ` For later calls, add --page ${page + 1}.` : '';
  return `${table(['Turn', 'Input', ...kinds.map((kind) => KIND_LABELS[kind])], rows)}\n\nThe split is an estimate.${more}`;
}
