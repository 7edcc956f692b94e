'use client';

import type { ReactNode } from 'react';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatShare, UNKNOWN } from '@/core/format/number';
import { failureRate, isNeverLoaded, type SkillUsage } from '@/core/skills/usage';

export interface TrafficRow extends SkillUsage {
  in_library: boolean;
  href: string | null;
}

function figure(
  header: string,
  from: Column<TrafficRow>['from'],
  value: (row: TrafficRow) => number | null | undefined,
  format: (value: number | null) => string,
): Column<TrafficRow> {
  const cell = (row: TrafficRow): string => (value(row) === undefined ? UNKNOWN : format(value(row) ?? null));
  return {
    id: header.toLowerCase().replaceAll(' ', '_'),
    header,
    from,
    numeric: true,
    cell,
    sortValue: (row) => value(row) ?? null,
  };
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
  figure('Loads', undefined, ({ loaded }) => loaded?.loads ?? 0, formatCount),
  figure('Failing', undefined, ({ loaded }) => failureRate(loaded), formatShare),
  figure('Cost per load', 'md', ({ loaded }) => loaded?.cost_per_load_usd, formatUsd),
  figure('Listed on', 'md', ({ listed }) => listed?.share, formatShare),
  figure('Tokens on listing', 'md', ({ listed }) => listed?.tokens, formatCompact),
  figure('Spent on listing', 'sm', ({ listed }) => listed?.cost_usd, formatUsd),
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
