'use client';

import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { deleteKey } from '@/app/(dashboard)/settings/actions';
import { type Column, controlColumn } from '@/components/table/column';
import { DataTable } from '@/components/table/data-table';
import { InlineCode } from '@/components/text/code-block';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card, EmptyState } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/form-dialog';
import type { ActionResult } from '@/components/ui/use-action';
import { Time } from '@/components/viewer/time';
import type { ApiKey } from '@/core/access/api-key';
import { NewKeyDialog } from './new-key-dialog';

interface RevokeKeyProps {
  apiKey: ApiKey;
  revoke: (id: string) => Promise<ActionResult<ApiKey>>;
}

export function RevokeKey({ apiKey, revoke }: RevokeKeyProps): ReactNode {
  const name = apiKey.name ?? `${apiKey.prefix}…`;
  return (
    <FormDialog
      title={`Revoke the key “${name}”?`}
      description="Whatever uses it will be refused. This cannot be undone."
      trigger={
        <Button size="sm" variant="ghost" className="-my-1" aria-label={`Revoke ${name}`}>
          Revoke
        </Button>
      }
      submit="Revoke key"
      danger
      action={() => revoke(apiKey.id)}
    />
  );
}

export const KEY_COLUMNS: Column<ApiKey>[] = [
  {
    id: 'key',
    header: 'Key',
    grow: true,
    cell: ({ name, prefix, user }) => (
      <>
        {name && <span className="mr-2">{name}</span>}
        <InlineCode>{prefix}…</InlineCode>
        {user && <span className="ml-2 text-muted">{user}</span>}
      </>
    ),
  },
  {
    id: 'team',
    header: 'Team',
    cell: (key) => <span className="block max-w-24 truncate @3xl:max-w-48">{key.team}</span>,
  },
  { id: 'role', header: 'Role', from: 'sm', fold: true, cell: (key) => <Badge>{key.role}</Badge> },
  {
    id: 'created',
    header: 'Created',
    from: 'md',
    cell: ({ created_at, created_by }) => (
      <span className="block max-w-56 truncate">
        <Time value={created_at} /> {created_by && <span className="text-muted">by {created_by}</span>}
      </span>
    ),
  },
  {
    id: 'used',
    header: 'Last used',
    from: 'sm',
    cell: (key) => (key.last_used_at ? <Time value={key.last_used_at} /> : <span className="text-muted">Never</span>),
  },
];

const COLUMNS = [
  ...KEY_COLUMNS,
  controlColumn<ApiKey>('Actions', (key) => <RevokeKey apiKey={key} revoke={deleteKey} />),
];

export function KeyTable({ keys, teams }: { keys: ApiKey[]; teams: string[] }): ReactNode {
  return (
    <Card
      title="API keys"
      description="For scripts, CI and gateways on other machines."
      actions={<NewKeyDialog teams={teams} />}
      flush
    >
      <DataTable
        label="API keys"
        columns={COLUMNS}
        rows={keys}
        empty={
          <EmptyState icon={<KeyRound />} title="No keys yet">
            The command line on this machine needs none.
          </EmptyState>
        }
      />
    </Card>
  );
}
