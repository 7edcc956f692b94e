'use client';

import type { ReactNode } from 'react';
import { type Column, controlColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { ActionButton } from '@/components/ui/action-button';
import { Time } from '@/components/viewer/time';
import type { ListedInvitation } from '@/services/people/invitations';
import { revokeInvitation } from './actions';
import { RightsBadges } from './rights-badges';

const COLUMNS: Column<ListedInvitation>[] = [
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
  return <DataTable label="Open invitations" columns={COLUMNS} rows={invitations} />;
}
