'use client';

import type { ReactNode } from 'react';
import { type Column, numberColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import type { ToolCost } from '@/core/connectors/audit/audit';
import { formatCount } from '@/core/format/number';

type Row = ToolCost & { server: string };

const COLUMNS: Column<Row>[] = [
  {
    id: 'tool',
    header: 'Tool',
    grow: true,
    sortValue: ({ name }) => name,
    cell: ({ name, description }) => (
      <div className="truncate" title={description}>
        <span className="font-mono text-xs">{name}</span>
        <span className="ml-3 text-muted max-sm:hidden">{description}</span>
      </div>
    ),
  },
  { id: 'server', header: 'Server', sortValue: ({ server }) => server, cell: ({ server }) => server },
  numberColumn('tokens', 'Tokens', ({ tokens }) => tokens, formatCount),
];

export function ToolTable({ tools }: { tools: Row[] }): ReactNode {
  return (
    <DataTable
      label="Tokens per tool"
      columns={COLUMNS}
      rows={tools}
      rowId={({ server, name }) => `${server}/${name}`}
      defaultSort="-tokens"
      firstRows={10}
    />
  );
}
