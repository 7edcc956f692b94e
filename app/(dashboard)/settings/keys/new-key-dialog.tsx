'use client';

import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { addKey } from '@/app/(dashboard)/settings/actions';
import { ShownOnce } from '@/app/(dashboard)/settings/shown-once';
import { TeamInput } from '@/components/filters/team-input';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input, Select } from '@/components/ui/input';
import { useAccess } from '@/components/viewer/access';
import { ROLES, type Role } from '@/core/access/actor';

const ROLE_LABELS: Record<Role, string> = {
  ingest: 'Ingest: only adds captures',
  viewer: 'Viewer: only reads',
  member: 'Member: reads, adds, runs and approves',
  admin: 'Admin: everything, in every team',
};

export function NewKeyDialog({ teams, defaultRole = 'member' }: { teams: string[]; defaultRole?: Role }): ReactNode {
  const { admin } = useAccess();
  const roles = ROLES.filter((role) => admin || role !== 'admin');
  return (
    <FormDialog
      title="Create an API key"
      trigger={<Button icon={<Plus />}>Create a key</Button>}
      submit="Create key"
      action={(form) =>
        addKey(
          String(form.get('team')),
          form.get('role') as Role,
          String(form.get('name')).trim(),
          String(form.get('user')),
        )
      }
      outcome={({ key }) => <ShownOnce title="Copy the key now" secret={key} />}
    >
      <Field label="Name" hint="Optional. It helps to know later where the key is used.">
        <Input name="name" autoComplete="off" placeholder="CI" />
      </Field>
      <Field label="Team" hint={admin && 'A new name creates the team.'}>
        <TeamInput name="team" required teams={teams} defaultValue={teams[0]} />
      </Field>
      <Field label="Role">
        <Select
          name="role"
          defaultValue={defaultRole}
          options={roles.map((value) => ({ value, label: ROLE_LABELS[value] }))}
        />
      </Field>
      <Field label="Person" hint="Optional. The key labels its captures with this email, and ends with that account.">
        <Input name="user" type="email" autoComplete="off" />
      </Field>
    </FormDialog>
  );
}
