import type { ReactNode } from 'react';
import { oidcSettings } from '@/adapters/env';
import { join } from '@/app/_entry/actions';
import { EntryCard, InvalidLink, loadEntryParams } from '@/app/_entry/entry-card';
import { EntryForm } from '@/app/_entry/entry-form';
import { OrWithPassword, SingleSignOnLink } from '@/app/_entry/single-sign-on-link';
import { attempt } from '@/app/_server/outcomes';
import { currentActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { Notice } from '@/components/ui/notice';
import { isInDomains } from '@/core/access/identity';
import { describeRights } from '@/core/access/person';
import { readInvitation } from '@/services/people/accept-invitation';

export default async function JoinPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const { token } = await loadEntryParams(searchParams);
  const [found, actor] = await Promise.all([attempt(readInvitation(token)), currentActor()]);
  if (found.error !== undefined) return <InvalidLink reason={found.error} />;
  const { email, has_account, takes_password } = found.value;
  const provider = oidcSettings();
  const bySingleSignOn = provider !== null && (!takes_password || isInDomains(email, provider));
  const byPassword = has_account ? 'Give your password to add that to your account.' : 'Choose a name and a password.';
  return (
    <EntryCard title="You are invited">
      <p>
        You join as <strong className="font-medium">{describeRights(found.value)}</strong>.{' '}
        {bySingleSignOn ? `Sign in as ${email} to accept.` : byPassword}
      </p>
      {actor && actor.handle !== email && (
        <Notice tone="warn">
          You are signed in as {actor.name}. Accepting switches this browser to the invited account.
        </Notice>
      )}
      {bySingleSignOn && <SingleSignOnLink query={{ invitation: token }}>Accept with single sign-on</SingleSignOnLink>}
      {bySingleSignOn && takes_password && <OrWithPassword />}
      {takes_password && (
        <EntryForm
          action={join}
          submit="Accept the invitation"
          hidden={{ token }}
          email={email}
          askName={!has_account}
          password={has_account ? 'current' : 'new'}
          secondary={bySingleSignOn}
        />
      )}
    </EntryCard>
  );
}
