'use client';

import type { ReactNode } from 'react';
import { SimulatedBadge } from '@/components/capture/model-name';
import { useServerParams } from '@/components/filters/use-server-params';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { Segmented } from '@/components/ui/segmented';
import { Time } from '@/components/viewer/time';
import { sum } from '@/core/arithmetic';
import { formatCount, formatPercentDelta, formatScore, plural, UNKNOWN } from '@/core/format/number';
import { proposalHref } from '@/core/links';
import type { ProposalListing, ProposalStatus } from '@/core/proposals/proposal';
import { STAGE_LABELS } from '@/core/proposals/wording';
import { proposalParams, statusesOf, VIEWS } from './params';
import { ProposalBadges } from './status-badge';

function Summary({ proposal }: { proposal: ProposalListing }): ReactNode {
  const { skill, base_version, stage, reason, rationale, flags, model } = proposal;
  return (
    <span className="block min-w-0">
      <span className="flex flex-wrap items-center gap-x-1.5 gap-y-0.5">
        <span className="truncate font-medium">{skill}</span>
        <span className="text-muted">v{base_version}</span>
        <ProposalBadges proposal={proposal} />
        {flags.length > 0 && (
          <Badge tone="warn" icon>
            {plural(flags.length, 'flag')}
          </Badge>
        )}
        <SimulatedBadge model={model} />
      </span>
      <span className="block truncate text-xs/5 text-muted">
        {stage ? STAGE_LABELS[stage] : (reason ?? rationale.replaceAll('`', ''))}
      </span>
    </span>
  );
}

const COLUMNS: Column<ProposalListing>[] = [
  { id: 'proposal', header: 'Proposal', grow: true, cell: (proposal) => <Summary proposal={proposal} /> },
  {
    id: 'score',
    header: 'Score',
    numeric: true,
    cell: ({ effect }) =>
      effect ? `${formatScore(effect.baseline.score)} → ${formatScore(effect.candidate.score)}` : UNKNOWN,
  },
  {
    id: 'tokens',
    header: 'Tokens',
    numeric: true,
    from: 'sm',
    cell: ({ effect }) => formatPercentDelta(effect?.token_delta_pct),
  },
  {
    id: 'held_out',
    header: 'Held out',
    from: 'md',
    cell: ({ effect, held_out }) => (effect ? (held_out ? 'Yes' : 'No') : UNKNOWN),
  },
  { id: 'team', header: 'Team', from: 'lg', cell: ({ team }) => team },
  { id: 'created', header: 'Made', from: 'md', cell: ({ created_at }) => <Time value={created_at} /> },
];

export function ProposalTable({ proposals, empty }: { proposals: ProposalListing[]; empty?: ReactNode }): ReactNode {
  return (
    <DataTable
      label="Proposals"
      columns={COLUMNS}
      rows={proposals}
      rowHref={({ id }) => proposalHref(id)}
      empty={empty}
    />
  );
}

export function StatusFilter({ counts }: { counts: Partial<Record<ProposalStatus, number>> }): ReactNode {
  const [{ status }, setParams] = useServerParams(proposalParams);
  const options = VIEWS.map((value) => {
    const count = sum(statusesOf(value).map((each) => counts[each] ?? 0));
    const name = value.charAt(0).toUpperCase() + value.slice(1);
    return { value, label: value === 'open' && count > 0 ? `${name} ${formatCount(count)}` : name };
  });
  return (
    <Segmented<typeof status>
      label="Status"
      options={options}
      value={status}
      onChange={(value) => setParams({ status: value, cursor: null })}
    />
  );
}
