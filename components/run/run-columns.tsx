import type { ReactNode } from 'react';
import { RunModel } from '@/components/capture/model-name';
import { VerdictBadge } from '@/components/comparison/verdict-badge';
import { type Column, numberColumn, timeColumn } from '@/components/table/column';
import { Badge } from '@/components/ui/badge';
import { TextLink } from '@/components/ui/text-link';
import { formatCount, formatScore, formatShare, UNKNOWN } from '@/core/format/number';
import { compareHref } from '@/core/links';
import type { RunListing } from '@/core/runs/run';
import { runCost } from '@/core/runs/run-cost';
import { RunStatus } from './run-status';

function RunName({ run }: { run: RunListing }): ReactNode {
  const { name, origin, variant, skills } = run;
  // A lone skill's name would push its version, which is what tells the runs apart, out of a narrow cell.
  const versions = skills.map(({ name, version }) =>
    version === null ? name : `${skills.length > 1 ? `${name} ` : ''}v${version}`,
  );
  return (
    <>
      <span className="flex items-center gap-1.5">
        <span className="truncate font-medium" title={name}>
          {name}
        </span>
        {origin === 'imported' && <Badge>Imported</Badge>}
        {variant !== null && !name.includes(variant) && <Badge>{variant}</Badge>}
      </span>
      <span className="flex items-center gap-x-3 text-xs/5 text-muted *:min-w-0">
        <span className="max-w-1/2 shrink-0 truncate empty:hidden">{versions.join(', ')}</span>
        <RunModel run={run} />
      </span>
    </>
  );
}

function VerdictLink({ run: { id, baseline_id, verdict } }: { run: RunListing }): ReactNode {
  if (verdict === null || baseline_id === null) return <span className="text-muted @max-md:hidden">{UNKNOWN}</span>;
  return (
    <TextLink href={compareHref({ baseline: baseline_id, candidate: id })} className="flex w-fit hover:opacity-80">
      <VerdictBadge verdict={verdict} title="Open the comparison" />
    </TextLink>
  );
}

export const RUN_TABLE_COLUMNS: Column<RunListing>[] = [
  { id: 'name', header: 'Run', grow: true, link: true, cell: (run) => <RunName run={run} /> },
  { id: 'status', header: 'Status', from: 'md', fold: true, cell: (run) => <RunStatus run={run} /> },
  numberColumn('score', 'Score', (run) => run.score, formatScore),
  numberColumn('pass_rate', 'Pass rate', (run) => run.pass_rate, formatShare, 'lg'),
  numberColumn('total_tokens', 'Tokens', (run) => run.total_tokens, formatCount, 'md'),
  { id: 'cost_usd', header: 'Cost', numeric: true, from: 'md', sortValue: (run) => run.cost_usd, cell: runCost },
  { id: 'verdict', header: 'Verdict', from: 'sm', fold: true, cell: (run) => <VerdictLink run={run} /> },
  timeColumn('started', 'Started', (run) => run.created_at, 'lg'),
];
