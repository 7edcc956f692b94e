'use client';

import type { ReactNode } from 'react';
import { RunModel } from '@/components/capture/model-name';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { Time } from '@/components/viewer/time';
import { formatUsd } from '@/core/format/money';
import { formatCount, formatScore, UNKNOWN } from '@/core/format/number';
import { perTrialOfEach } from '@/core/runs/history';
import type { RunListing } from '@/core/runs/run';
import type { VersionSummary } from '@/core/skills/views';

export interface VersionRow extends VersionSummary {
  href: string;
  current: boolean;
  runs: number;
  latest: RunListing | undefined;
  /** A button, for a version that may be restored. */
  restore: ReactNode;
}

const COLUMNS: Column<VersionRow>[] = [
  {
    id: 'version',
    header: 'Version',
    grow: true,
    cell: ({ version, current, created_at, created_by, source, seen_in_traffic }) => (
      <>
        <span className="flex items-center gap-1.5 font-medium">
          v{version} {current && <Badge tone="accent">Current</Badge>}
          {seen_in_traffic && <Badge>Seen in traffic</Badge>}
        </span>
        <span className="block truncate text-xs/5 text-muted">
          {seen_in_traffic && 'First loaded '}
          <Time value={created_at} />
          {!seen_in_traffic && ` by ${created_by}`}
          {source && ` · ${source}`}
        </span>
      </>
    ),
  },
  { id: 'model', header: 'Model', from: 'lg', cell: ({ latest }) => latest && <RunModel run={latest} /> },
  { id: 'runs', header: 'Runs', numeric: true, from: 'sm', cell: ({ runs }) => formatCount(runs) },
  {
    id: 'score',
    header: 'Score',
    numeric: true,
    cell: ({ latest }) => (latest ? formatScore(latest.score) : 'No run'),
  },
  {
    id: 'tokens',
    header: 'Tokens per run',
    numeric: true,
    from: 'md',
    cell: ({ latest }) => formatCount(latest && perTrialOfEach(latest, latest.total_tokens)),
  },
  {
    id: 'cost',
    header: 'Cost per run',
    numeric: true,
    from: 'md',
    cell: ({ latest }) => (latest ? formatUsd(perTrialOfEach(latest, latest.cost_usd)) : UNKNOWN),
  },
  { id: 'restore', header: 'Restore', hideHeader: true, numeric: true, cell: ({ restore }) => restore },
];

export function VersionTable({ rows, selectedId }: { rows: VersionRow[]; selectedId: string }): ReactNode {
  return (
    <DataTable
      label="Versions"
      columns={COLUMNS}
      rows={rows}
      rowHref={(row) => row.href}
      selectedId={selectedId}
      firstRows={10}
    />
  );
}
