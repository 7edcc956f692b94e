'use client';

import { SearchX } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { type Column, controlColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { ActionButton } from '@/components/ui/action-button';
import { EmptyState } from '@/components/ui/card';
import { Time } from '@/components/viewer/time';
import type { ListedInvitation } from '@/services/people/invitations';
import type { ListedPerson } from '@/services/people/list-people';
import { revokeInvitation } from './actions';
import { PersonActions } from './dialogs';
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

interface PeopleTableProps {
  people: ListedPerson[];
  teams: string[];
  viewerId?: string;
}

export function PeopleTable({ people, teams, viewerId }: PeopleTableProps): ReactNode {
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

const INVITATION_COLUMNS: Column<ListedInvitation>[] = [
  {
    id: 'email',
    header: 'Email',
    grow: true,
    cell: ({ email, invited_by }) => (
      <>
        {email}
        <span className="block truncate text-xs/5 text-muted">
          Invited {invited_by === null ? 'from the command line' : `by ${invited_by}`}
        </span>
      </>
    ),
  },
  { id: 'roles', header: 'Roles', from: 'md', fold: true, cell: (invitation) => <RightsBadges rights={invitation} /> },
  { id: 'expires', header: 'Expires', from: 'sm', cell: ({ expires_at }) => <Time value={expires_at} full /> },
  controlColumn(
    'Actions',
    ({ id, email, manageable }) =>
      manageable && (
        <ActionButton
          size="sm"
          variant="ghost"
          aria-label={`Revoke the invitation of ${email}`}
          action={() => revokeInvitation(id)}
        >
          Revoke
        </ActionButton>
      ),
  ),
];

export function InvitationTable({ invitations }: { invitations: ListedInvitation[] }): ReactNode {
  return <DataTable label="Open invitations" columns={INVITATION_COLUMNS} rows={invitations} />;
}
