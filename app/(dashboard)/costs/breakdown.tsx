'use client';

import { ListFilter } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { ModelName } from '@/components/capture/model-name';
import { type Column, controlColumn, numberColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { CostTotal, TokenCounts } from '@/core/captures/views';
import { totalTokens } from '@/core/costs/cost-series';
import { type ComparedRow, changePct, GROUP_NAMES } from '@/core/costs/views';
import { formatUsd, usdColumn } from '@/core/format/money';
import { formatCompact, formatCount, formatPercentDelta, formatShare } from '@/core/format/number';
import { formatDay } from '@/core/time/time';
import { type CostParams, capturesBehindHref, costsHref } from './params';

type Group = 'team' | CostParams['by'];

const NOTES: Partial<Record<Group, string>> = {
  skill: 'A call counts towards the skill that was at work in its turn.',
  server: 'A call counts towards the server that its conversation called last.',
};

function nameOf(group: Group, value: string | null | undefined): ReactNode {
  if (!value) return <span className="text-muted">No {GROUP_NAMES[group]}</span>;
  if (group === 'day') return formatDay(value);
  return group === 'model' ? <ModelName model={value} /> : value;
}

function Name({ group, row }: { group: Group; row: ComparedRow }): ReactNode {
  return (
    <span className="flex flex-wrap items-center gap-x-1.5">
      <span className="truncate">{nameOf(group, row[group])}</span>
      {row.unpriced > 0 && row.cost_usd !== null && <Badge tone="warn">{formatCount(row.unpriced)} unpriced</Badge>}
      {row.estimated > 0 && <Badge>{formatCount(row.estimated)} estimated</Badge>}
    </span>
  );
}

function tokenColumn(key: keyof TokenCounts, header: string): Column<ComparedRow> {
  return numberColumn(key, header, (row) => row[key], formatCount, 'md');
}

function shareBar(share: number | null): ReactNode {
  return (
    <span className="flex items-center justify-end gap-1">
      <span aria-hidden className="h-1 w-10 overflow-clip rounded-full bg-hover @6xl:w-32">
        <span className="block h-full bg-series-1" style={{ width: `${(share ?? 0) * 100}%` }} />
      </span>
      <span className="w-11 text-muted">{share && share < 0.001 ? '<0.1%' : formatShare(share)}</span>
    </span>
  );
}

function columnsOf(group: Group, total: number | null, params: CostParams): Column<ComparedRow>[] {
  const share = (row: ComparedRow): number | null => (total && row.cost_usd !== null ? row.cost_usd / total : null);
  const cost = (usd: number | null): ReactNode => (
    <span className={usd === null ? 'text-warn' : 'font-medium'} title={formatUsd(usd)}>
      {usdColumn([total])(usd)}
    </span>
  );
  const change = (row: ComparedRow): number | null => changePct(row.cost_usd, row.previous_usd);
  const changeCell = (row: ComparedRow): ReactNode => (
    <span className="text-muted" title={`${formatUsd(row.previous_usd)} the period before`}>
      {row.previous_usd === 0 && row.cost_usd ? 'new' : formatPercentDelta(change(row))}
    </span>
  );
  const only = (row: ComparedRow): ReactNode => (
    <ButtonLink
      variant="ghost"
      size="icon"
      className="-my-1"
      href={costsHref(narrowed(params, group, row))}
      aria-label={`Show only ${row[group] ?? 'these'}`}
      title="Filter the page to this row"
    >
      <ListFilter className="size-3.5" />
    </ButtonLink>
  );
  return [
    {
      id: group,
      header: GROUP_NAMES[group].replace(/./, (first) => first.toUpperCase()),
      grow: true,
      sortValue: (row) => row[group] ?? null,
      cell: (row) => <Name group={group} row={row} />,
    },
    numberColumn('captures', 'Captures', (row) => row.captures, formatCount, 'sm'),
    tokenColumn('input_tokens', 'Input'),
    tokenColumn('cache_read_tokens', 'Cache reads'),
    tokenColumn('output_tokens', 'Output'),
    numberColumn('tokens', 'Tokens', totalTokens, formatCompact, 'sm'),
    numberColumn('cost', 'Cost', (row) => row.cost_usd, cost),
    { id: 'change', header: 'Change', numeric: true, sortValue: change, cell: changeCell, from: 'sm' },
    numberColumn('share', 'Share', share, shareBar, 'sm'),
    controlColumn('Filter', only),
  ];
}

/** The page's filters, narrowed to one row. */
function narrowed(params: CostParams, group: Group, row: ComparedRow): CostParams {
  const value = row[group];
  if (!value) return { ...params, without: [...new Set([...(params.without?.split(',') ?? []), group])].join() };
  if (group !== 'day') return { ...params, [group]: value };
  // The last hour, and an end that is a time, take in less than the whole day.
  if (params.range === 'hour' && !params.from && !params.to) return params;
  const within = (end: string | null): string => (end?.startsWith(value) ? end : value);
  return { ...params, range: null, from: within(params.from), to: within(params.to) };
}

interface BreakdownProps {
  group: Group;
  rows: ComparedRow[];
  total: CostTotal;
  params: CostParams;
  /** Whether the period before has anything to compare with. */
  compared: boolean;
  actions?: ReactNode;
}

export function Breakdown({ group, rows, total, params, compared, actions }: BreakdownProps): ReactNode {
  const columns = useMemo(
    () => columnsOf(group, total.cost_usd, params).filter(({ id }) => id !== 'change' || (compared && group !== 'day')),
    [group, total.cost_usd, params, compared],
  );
  return (
    <Card title={`By ${GROUP_NAMES[group]}`} description={NOTES[group]} actions={actions} flush>
      <DataTable
        key={group}
        label={`Cost by ${GROUP_NAMES[group]}`}
        columns={columns}
        rows={rows}
        rowId={(row) => JSON.stringify(row[group])}
        rowHref={(row) => capturesBehindHref(narrowed(params, group, row))}
        sortParam={`${group}_sort`}
        defaultSort={group === 'day' ? '-day' : '-cost'}
        firstRows={group === 'day' ? 14 : 8}
      />
    </Card>
  );
}
