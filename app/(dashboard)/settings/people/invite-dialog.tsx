'use client';

import { UserPlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input } from '@/components/ui/input';
import { useAccess } from '@/components/viewer/access';
import { invitePerson } from './actions';
import { linkOutcome } from './link-outcome';
import { newRow, RightsFields, readTeams } from './rights-fields';

export function InviteDialog({ teams }: { teams: string[] }): ReactNode {
  const { admin } = useAccess();
  return (
    <FormDialog
      title="Invite someone"
      description="You get a link to pass on. Skillgauge sends no mail."
      trigger={<Button icon={<UserPlus />}>Invite</Button>}
      submit="Create the link"
      action={(form) =>
        invitePerson({ email: String(form.get('email')), teams: readTeams(form), admin: form.has('admin') })
      }
      outcome={linkOutcome}
    >
      <Field label="Email">
        <Input name="email" type="email" required autoComplete="off" placeholder="name@example.com" />
      </Field>
      <RightsFields teams={teams} initial={{ admin: false, teams: [newRow(teams, admin)] }} askAdmin={admin} />
    </FormDialog>
  );
}
