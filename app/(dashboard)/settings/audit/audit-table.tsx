'use client';

import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Column } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { Time } from '@/components/viewer/time';
import { AUDIT_ACTIONS, type AuditEntry, describeDetail } from '@/core/audit/audit-entry';

function Who({ entry: { actor, actor_kind } }: { entry: AuditEntry }): ReactNode {
  const name = { local: 'The server or its command line', key: `Key ${actor}`, user: actor }[actor_kind];
  return <span className="block whitespace-normal text-muted wrap-anywhere @max-3xl:text-xs @3xl:w-56">{name}</span>;
}

const COLUMNS: Column<AuditEntry>[] = [
  {
    id: 'time',
    header: 'When',
    cell: ({ timestamp }) => (
      <span className="text-muted">
        <Time value={timestamp} />
      </span>
    ),
  },
  {
    id: 'what',
    header: 'What',
    grow: true,
    cell: ({ action, target, detail }) => (
      <span className="block whitespace-normal wrap-anywhere">
        {AUDIT_ACTIONS[action]} <span className="font-medium">{target}</span>
        <span className="block text-xs/5 text-muted empty:hidden">{describeDetail(detail)}</span>
      </span>
    ),
  },
  {
    id: 'team',
    header: 'Team',
    from: 'sm',
    fold: true,
    cell: ({ team }) => team && <span className="block max-w-32 truncate @3xl:max-w-48 @max-md:text-xs">{team}</span>,
  },
  { id: 'who', header: 'Who', from: 'md', fold: true, cell: (entry) => <Who entry={entry} /> },
];

export function AuditTable({ entries }: { entries: AuditEntry[] }): ReactNode {
  const empty = (
    <EmptyState icon={<ScrollText />} title="No entries here">
      Approvals, keys, roles, invitations, prices, team settings and deletions are recorded as they happen.
    </EmptyState>
  );
  return <DataTable label="Audit log" columns={COLUMNS} rows={entries} empty={empty} />;
}
