'use client';

import type { ReactNode } from 'react';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { Badge } from '@/components/ui/badge';
import type { LoadingComparison, LoadingRow } from '@/core/comparisons/connector-loading';
import { formatCount, formatScore, formatShare } from '@/core/format/number';
import { runHref } from '@/core/links';
import { runCost } from '@/core/runs/run-cost';

type Row = LoadingRow & { won: boolean };

function Way({ row: { load, won, status } }: { row: Row }): ReactNode {
  return (
    <span className="flex items-center gap-2">
      <span className="font-medium">{load}</span>
      {won && <Badge tone="good">Won</Badge>}
      {status !== 'complete' && <Badge>{status}</Badge>}
    </span>
  );
}

const COLUMNS: Column<Row>[] = [
  { id: 'load', header: 'Load', grow: true, link: true, cell: (row) => <Way row={row} /> },
  { id: 'score', header: 'Score', numeric: true, cell: ({ score }) => formatScore(score) },
  { id: 'pass_rate', header: 'Pass rate', numeric: true, from: 'md', cell: ({ pass_rate }) => formatShare(pass_rate) },
  { id: 'tokens', header: 'Tokens', numeric: true, from: 'sm', cell: ({ total_tokens }) => formatCount(total_tokens) },
  { id: 'cost', header: 'Cost', numeric: true, cell: runCost },
];

/** Eager, deferred and code side by side. Each row opens its run. */
export function LoadingTable({
  comparison,
  currentId,
}: {
  comparison: LoadingComparison;
  currentId?: string;
}): ReactNode {
  const { rows, winner, connectors } = comparison;
  return (
    <DataTable
      label={`Ways of loading ${connectors.join(', ')}`}
      columns={COLUMNS}
      rows={rows.map((row) => ({ ...row, won: row.load === winner }))}
      rowId={({ run_id }) => run_id}
      rowHref={({ run_id }) => runHref(run_id)}
      selectedId={currentId}
    />
  );
}
