'use client';

import { SearchX } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { type Column, controlColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { EmptyState } from '@/components/ui/empty-state';
import { Time } from '@/components/viewer/time';
import type { ListedPerson } from '@/services/people/list-people';
import { PersonActions } from './person-actions';
import { RightsBadges } from './rights-badges';

function columnsOf(teams: string[], viewerId: string | undefined): Column<ListedPerson>[] {
  return [
    {
      id: 'name',
      header: 'Person',
      grow: true,
      cell: ({ id, name, email }) => (
        <>
          <span className="font-medium">{name}</span>
          {id === viewerId && <span className="text-muted"> (you)</span>}
          <span className="block truncate text-xs/5 text-muted">{email ?? 'Signs in by the printed link'}</span>
        </>
      ),
    },
    { id: 'roles', header: 'Roles', from: 'md', fold: true, cell: (person) => <RightsBadges rights={person} /> },
    {
      id: 'seen',
      header: 'Last sign-in',
      from: 'sm',
      cell: ({ signed_in_at }) => (
        <span className="text-muted">{signed_in_at ? <Time value={signed_in_at} /> : 'Never'}</span>
      ),
    },
    controlColumn('Actions', (person) => (
      <PersonActions person={person} teams={teams} isViewer={person.id === viewerId} />
    )),
  ];
}

export function PeopleTable({
  people,
  teams,
  viewerId,
}: {
  people: ListedPerson[];
  teams: string[];
  viewerId?: string;
}): ReactNode {
  const columns = useMemo(() => columnsOf(teams, viewerId), [teams, viewerId]);
  return (
    <DataTable
      label="People"
      columns={columns}
      rows={people}
      firstRows={50}
      empty={<EmptyState icon={<SearchX />} title="Nobody matches these filters" />}
    />
  );
}
