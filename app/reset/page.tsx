import type { ReactNode } from 'react';
import { choosePassword } from '@/app/_entry/actions';
import { EntryCard, InvalidLink, loadEntryParams } from '@/app/_entry/entry-card';
import { EntryForm } from '@/app/_entry/entry-form';
import { attempt } from '@/app/_server/outcomes';
import type { RouteProps } from '@/app/_server/route-props';
import { readResetLink } from '@/services/people/reset-password';

export default async function ResetPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const { token } = await loadEntryParams(searchParams);
  const found = await attempt(readResetLink(token));
  if (found.error !== undefined) return <InvalidLink reason={found.error} />;
  return (
    <EntryCard title="Choose a new password">
      <p>This signs you in here, and out everywhere else.</p>
      <EntryForm
        action={choosePassword}
        submit="Save the password"
        hidden={{ token }}
        email={found.value.email}
        password="new"
      />
    </EntryCard>
  );
}
