'use client';

import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { TeamInput } from '@/components/filters/team-input';
import { CodeBlock } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { Select } from '@/components/ui/select';
import { DEFAULT_TEAM, ROLES, type Role } from '@/core/access/actor';
import { addKey } from './actions';

const ROLE_LABELS: Record<Role, string> = {
  ingest: 'Ingest: only adds captures',
  viewer: 'Viewer: only reads',
  member: 'Member: reads, adds, runs and approves',
  admin: 'Admin: everything, in every team',
};

function showOnce({ key }: { key: string }): ReactNode {
  return (
    <>
      <Notice tone="warn" title="Copy the key now">
        Only its hash is kept, so it cannot be shown again.
      </Notice>
      <CodeBlock code={key} />
    </>
  );
}

export function NewKeyDialog({ teams }: { teams: string[] }): ReactNode {
  return (
    <FormDialog
      title="Create an API key"
      trigger={
        <Button>
          <Plus />
          Create a key
        </Button>
      }
      submit="Create key"
      action={(form) => addKey(String(form.get('team')), form.get('role') as Role, String(form.get('name')).trim())}
      outcome={showOnce}
    >
      <Field label="Name" hint="Optional. It helps to know later where the key is used.">
        <Input name="name" autoComplete="off" placeholder="CI" />
      </Field>
      <Field label="Team" hint="A new name creates the team.">
        <TeamInput name="team" required teams={teams} defaultValue={DEFAULT_TEAM} />
      </Field>
      <Field label="Role">
        <Select
          name="role"
          defaultValue="member"
          options={ROLES.map((value) => ({ value, label: ROLE_LABELS[value] }))}
        />
      </Field>
    </FormDialog>
  );
}
