import type { ReactNode } from 'react';
import { join } from '@/app/_entry/actions';
import { EntryCard, InvalidLink, loadEntryParams } from '@/app/_entry/entry-card';
import { EntryForm } from '@/app/_entry/entry-form';
import { attempt } from '@/app/_server/outcomes';
import { currentActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { Notice } from '@/components/ui/notice';
import { describeRights } from '@/core/access/person';
import { readInvitation } from '@/services/people/accept-invitation';

export default async function JoinPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const { token } = await loadEntryParams(searchParams);
  const [found, actor] = await Promise.all([attempt(readInvitation(token)), currentActor()]);
  if (found.error !== undefined) return <InvalidLink reason={found.error} />;
  const { email, has_account } = found.value;
  return (
    <EntryCard title="You are invited">
      <p>
        You join as <strong className="font-medium">{describeRights(found.value)}</strong>.{' '}
        {has_account ? 'Give your password to add that to your account.' : 'Choose a name and a password.'}
      </p>
      {actor && actor.handle !== email && (
        <Notice tone="warn">
          You are signed in as {actor.name}. Accepting switches this browser to the invited account.
        </Notice>
      )}
      <EntryForm
        action={join}
        submit="Accept the invitation"
        hidden={{ token }}
        email={email}
        askName={!has_account}
        password={has_account ? 'current' : 'new'}
      />
    </EntryCard>
  );
}
