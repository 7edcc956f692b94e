'use client';

import type { ReactNode } from 'react';
import { type Column, numberColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatShare } from '@/core/format/number';
import { failureRate, isNeverLoaded, type SkillUsage } from '@/core/skills/usage';

export interface TrafficRow extends SkillUsage {
  in_library: boolean;
  href: string | null;
}

const COLUMNS: Column<TrafficRow>[] = [
  {
    id: 'skill',
    header: 'Skill',
    grow: true,
    sortValue: ({ name }) => name,
    cell: (row) => (
      <span className="flex flex-wrap items-center gap-x-1.5">
        <span className="truncate font-medium">{row.name}</span>
        {isNeverLoaded(row) && (
          <Badge tone="warn" icon>
            Never loaded
          </Badge>
        )}
        {!row.in_library && <Badge>Not in the library</Badge>}
      </span>
    ),
  },
  numberColumn('loads', 'Loads', ({ loaded }) => loaded?.loads ?? 0, formatCount),
  numberColumn('failing', 'Failing', ({ loaded }) => failureRate(loaded), formatShare),
  numberColumn('cost_per_load', 'Cost per load', ({ loaded }) => loaded?.cost_per_load_usd, formatUsd, 'md'),
  numberColumn('listed_on', 'Listed on', ({ listed }) => listed?.share, formatShare, 'md'),
  numberColumn('tokens_on_listing', 'Tokens on listing', ({ listed }) => listed?.tokens, formatCompact, 'md'),
  numberColumn('spent_on_listing', 'Spent on listing', ({ listed }) => listed?.cost_usd, formatUsd, 'sm'),
];

export function TrafficTable({ rows }: { rows: TrafficRow[] }): ReactNode {
  return (
    <DataTable
      label="Skills in traffic"
      columns={COLUMNS}
      rows={rows}
      rowId={(row) => row.name}
      rowHref={(row) => row.href}
      firstRows={10}
      sortParam="traffic_sort"
    />
  );
}
