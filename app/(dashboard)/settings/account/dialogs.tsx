'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/form-dialog';
import { Field, Input, Select } from '@/components/ui/input';
import { Notice } from '@/components/ui/notice';
import { PasswordField } from '@/components/ui/password-field';
import { editProfile, replacePassword, setCredentials } from './actions';

function NameField({ name }: { name?: string }): ReactNode {
  return (
    <Field label="Your name" hint="Shown beside your approvals and notes.">
      <Input name="name" autoComplete="name" required defaultValue={name} />
    </Field>
  );
}

export function ProfileDialog({ name, team, teams }: { name: string; team: string; teams: string[] }): ReactNode {
  return (
    <FormDialog
      title="Edit your profile"
      trigger={<Button>Edit</Button>}
      submit="Save"
      action={(form) => editProfile(Object.fromEntries(form))}
    >
      <NameField name={name} />
      {teams.length > 1 && (
        <Field label="Home team" hint="Your imports and runs go there unless you choose another.">
          <Select name="home_team" options={teams} defaultValue={team} />
        </Field>
      )}
    </FormDialog>
  );
}

export function PasswordDialog({ email }: { email: string }): ReactNode {
  return (
    <FormDialog
      title="Change your password"
      trigger={<Button>Change password</Button>}
      submit="Save the password"
      action={(form) => replacePassword(Object.fromEntries(form))}
      outcome={() => <Notice tone="good">Your password is changed, and you are signed out everywhere else.</Notice>}
    >
      <input hidden readOnly autoComplete="username" value={email} />
      <PasswordField label="Current password" name="current" kind="current" />
      <PasswordField label="New password" name="password" kind="new" />
    </FormDialog>
  );
}

export function CredentialsDialog(): ReactNode {
  return (
    <FormDialog
      title="Set an email and password"
      description="The printed link goes on working too."
      trigger={<Button variant="primary">Set an email and password</Button>}
      submit="Save"
      action={(form) => setCredentials(Object.fromEntries(form))}
    >
      <NameField />
      <Field label="Email">
        <Input name="email" type="email" autoComplete="username" required />
      </Field>
      <PasswordField label="Password" name="password" kind="new" />
    </FormDialog>
  );
}
