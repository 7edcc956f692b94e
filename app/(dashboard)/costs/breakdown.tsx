'use client';

import { type ReactNode, useMemo } from 'react';
import { capturesHref } from '@/app/(dashboard)/captures/params';
import { ModelName } from '@/components/capture/model-name';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import type { CostRow, CostTotal, TokenCounts } from '@/core/capture/views';
import { totalTokens } from '@/core/format/cost-series';
import { formatUsd } from '@/core/format/money';
import { formatCompact, formatCount, formatShare } from '@/core/format/number';
import { formatDay } from '@/core/format/time';
import type { CostParams } from './params';

type Group = 'team' | 'model' | 'day';

const GROUPS: Record<Group, { header: string; name: (row: CostRow) => ReactNode }> = {
  team: { header: 'Team', name: (row) => row.team },
  model: { header: 'Model', name: (row) => <ModelName model={row.model} /> },
  day: { header: 'Day', name: (row) => formatDay(row.day ?? '') },
};

function Name({ group, row }: { group: Group; row: CostRow }): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-1.5">
      <span className="truncate">{GROUPS[group].name(row)}</span>
      {row.unpriced > 0 && row.cost_usd !== null && <Badge tone="warn">{formatCount(row.unpriced)} unpriced</Badge>}
      {row.estimated > 0 && <Badge>{formatCount(row.estimated)} estimated</Badge>}
    </span>
  );
}

function figure(
  id: string,
  header: string,
  value: (row: CostRow) => number | null,
  format: (value: number | null) => ReactNode,
): Column<CostRow> {
  return { id, header, numeric: true, sortValue: value, cell: (row) => format(value(row)) };
}

function tokenColumn(key: keyof TokenCounts, header: string): Column<CostRow> {
  return { ...figure(key, header, (row) => row[key], formatCount), from: 'md' };
}

function shareBar(share: number | null): ReactNode {
  return (
    <span className="flex items-center justify-end gap-1">
      <span aria-hidden className="h-1 w-10 overflow-clip rounded-full bg-hover @3xl:w-32">
        <span className="block h-full bg-series-1" style={{ width: `${(share ?? 0) * 100}%` }} />
      </span>
      <span className="w-11 text-muted">{share && share < 0.001 ? '<0.1%' : formatShare(share)}</span>
    </span>
  );
}

function columnsOf(group: Group, total: number | null): Column<CostRow>[] {
  const share = (row: CostRow): number | null => (total && row.cost_usd !== null ? row.cost_usd / total : null);
  const cost = (usd: number | null): ReactNode => (
    <span className={usd === null ? 'text-warn' : 'font-medium'}>{formatUsd(usd)}</span>
  );
  return [
    {
      id: group,
      header: GROUPS[group].header,
      grow: true,
      sortValue: (row) => row[group] ?? null,
      cell: (row) => <Name group={group} row={row} />,
    },
    figure('captures', 'Captures', (row) => row.captures, formatCount),
    tokenColumn('input_tokens', 'Input'),
    tokenColumn('cache_read_tokens', 'Cache reads'),
    tokenColumn('output_tokens', 'Output'),
    { ...figure('tokens', 'Tokens', totalTokens, formatCompact), from: 'sm' },
    figure('cost', 'Cost', (row) => row.cost_usd, cost),
    { ...figure('share', 'Share', share, shareBar), from: 'sm' },
  ];
}

/** The captures behind a row. Those that name no model cannot be asked for by name. */
function capturesOf(
  row: CostRow,
  group: Group,
  { range, from, to, tz, team, model, project }: CostParams,
): string | null {
  const filters = { range: range === 'all' ? null : range, from, to, tz, team, model, project };
  const value = row[group];
  if (!value) return null;
  if (group !== 'day') return capturesHref({ ...filters, [group]: value });
  // The last hour is the one range that takes in less than a whole day.
  return capturesHref(range === 'hour' ? filters : { ...filters, range: null, from: value, to: value });
}

interface BreakdownProps {
  group: Group;
  rows: CostRow[];
  total: CostTotal;
  params: CostParams;
}

export function Breakdown({ group, rows, total, params }: BreakdownProps): ReactNode {
  const columns = useMemo(() => columnsOf(group, total.cost_usd), [group, total.cost_usd]);
  return (
    <Card title={`By ${group}`} flush>
      <DataTable
        label={`Cost by ${group}`}
        columns={columns}
        rows={rows}
        rowId={(row) => JSON.stringify(row[group])}
        rowHref={(row) => capturesOf(row, group, params)}
        sortParam={`${group}_sort`}
        defaultSort={group === 'day' ? '-day' : '-cost'}
        firstRows={group === 'day' ? 14 : 8}
      />
    </Card>
  );
}
