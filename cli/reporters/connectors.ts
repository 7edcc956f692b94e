import pc from 'picocolors';
import { joinNonEmpty, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { ADVICE, type ToolRef } from '@/core/connectors/audit/audit';
import type { Skipped } from '@/core/connectors/connector';
import { formatCount, formatRatio, formatShare, plural } from '@/core/format/number';
import { excerpt } from '@/core/text';
import type { Additions } from '@/services/connectors/add-connectors';
import type { Audit } from '@/services/connectors/audit-connectors';
import type { ListedConnector } from '@/services/connectors/list-connectors';

const SHOWN = 10;

export function skippedLine({ name, reason }: Skipped): string {
  return `Skipped ${name}: ${reason}`;
}

export function describeList(connectors: ListedConnector[]): string {
  if (connectors.length === 0)
    return 'No connectors yet. Add some with `skillgauge mcp import FILE` or `mcp add PRESET`.';
  return table(
    ['Connector', 'Load', 'Runs', 'Status'],
    connectors.map(({ name, load, target, reason, tools, logged_in }) => [
      name,
      load,
      excerpt(target, 50),
      reason === null
        ? `ready${tools === null ? '' : `, ${plural(tools, 'tool')}`}${logged_in ? ', logged in' : ''}`
        : `not ready: ${reason}`,
    ]),
  );
}

export function describeAdditions({ added, unchanged, skipped, secrets }: Additions): string {
  const lines = [
    ...added.map(({ name, needs, ignored }) => {
      const needed = needs.length > 0 ? `; needs ${needs.join(', ')}` : '';
      return `Added ${name}${needed}${ignored.length > 0 ? `; not carried over: ${ignored.join(', ')}` : ''}`;
    }),
    ...unchanged.map((name) => `${name} is there already`),
    ...skipped.map(skippedLine),
  ];
  if (secrets.length > 0)
    lines.push(`\nSecrets were not copied. Set these to the values in the file: ${secrets.join(', ')}`);
  return safeText(lines.join('\n'));
}

export function describeAudit(audit: Audit, all: boolean): string {
  const section = (title: string, advice: string, headings: string[], rows: string[][]): string[] => {
    const shown = all ? rows : rows.slice(0, SHOWN);
    const more = rows.length > shown.length && pc.dim(`…and ${rows.length - shown.length} more; --all shows them.`);
    return rows.length === 0 ? [] : [joinNonEmpty([pc.bold(safeText(title)), advice, table(headings, shown), more])];
  };
  const nameOf = ({ server, tool }: ToolRef): string => (audit.servers.length > 1 ? `${server}/${tool}` : tool);
  const findings = [
    ...section(
      'Overlapping descriptions',
      ADVICE.overlaps,
      ['Similarity', 'Tool', 'Tool'],
      audit.overlaps.map(({ a, b, similarity }) => [formatRatio(similarity), nameOf(a), nameOf(b)]),
    ),
    ...section(
      'Tools that mirror REST endpoints',
      ADVICE.rest_mirrors,
      ['Resource', 'Tokens', 'Tools'],
      audit.rest_mirrors.map(({ server, resource, tools, tokens }) => [
        nameOf({ server, tool: resource }),
        formatCount(tokens),
        excerpt(`${tools.length}: ${tools.join(', ')}`, all ? 10_000 : 90),
      ]),
    ),
    ...section(
      'Calls that recur together',
      ADVICE.sequences,
      ['Times', 'Sessions', 'Calls'],
      audit.sequences.map(({ tools, count, sessions }) => [
        formatCount(count),
        formatCount(sessions),
        tools.join(' → '),
      ]),
    ),
  ];
  return [
    ...audit.servers.flatMap(({ name, tokens, tools }) =>
      tools.length === 0
        ? safeText(`${name} has no tools`)
        : section(
            `${name}: ${plural(tools.length, 'tool')}, ${plural(tokens, 'token')}`,
            '',
            ['Tool', 'Tokens', 'Share'],
            tools.map((tool) => [tool.name, formatCount(tool.tokens), formatShare(tool.tokens / tokens)]),
          ),
    ),
    ...(findings.length > 0 ? findings : ['No overlapping descriptions, REST mirrors or recurring calls.']),
    ...audit.skipped.map((skipped) => safeText(skippedLine(skipped))),
    `Loaded eagerly, these tools add about ${plural(audit.tokens, 'token')} to every call.`,
  ].join('\n\n');
}
