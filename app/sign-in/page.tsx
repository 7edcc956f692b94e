import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { isSampleData, oidcSettings, passwordsAreOn } from '@/adapters/env';
import { signIn } from '@/app/_entry/actions';
import { EntryCard, loadEntryParams } from '@/app/_entry/entry-card';
import { EntryForm } from '@/app/_entry/entry-form';
import { OrWithPassword, SingleSignOnLink } from '@/app/_entry/single-sign-on-link';
import { currentActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { CodeBlock, InlineCode } from '@/components/text/code-block';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { ViewerWatch } from '@/components/viewer/viewer-watch';
import { refusalWording } from '@/core/access/refusals';
import { returnPath } from '@/core/access/return-path';
import { userIdOfLink } from '@/services/access/sign-in-links';
import { hasPasswords } from '@/services/people/has-passwords';

function ByLink(): ReactNode {
  const sample = isSampleData();
  return (
    <>
      <p>
        Open the sign-in link that <InlineCode>skillgauge {sample ? 'demo' : 'serve'}</InlineCode> printed in your
        terminal.
      </p>
      {sample ? (
        <p className="text-muted">This is the demo, with sample data. Start it again for a new link.</p>
      ) : (
        <div className="flex flex-col gap-2 text-muted">
          <p>For a new link, run:</p>
          <CodeBlock code="skillgauge sign-in" />
          <p>
            In a clone, that is <InlineCode>npm run skillgauge sign-in</InlineCode>.
          </p>
          <p className="mt-1 border-t pt-3">If someone else runs this server, ask them for an invitation.</p>
        </div>
      )}
    </>
  );
}

function ByPassword({ next }: { next: string }): ReactNode {
  return (
    <>
      <EntryForm action={signIn} submit="Sign in" hidden={{ next }} password="current" />
      <div className="flex flex-col gap-2 border-t pt-3 text-muted">
        <p>No account, or forgot your password? Ask an admin of your team for a link.</p>
        <p>
          If you run this server, <InlineCode>skillgauge sign-in</InlineCode> prints one.
        </p>
      </div>
    </>
  );
}

interface BySingleSignOnProps {
  next: string;
  refused: string;
  withPassword: boolean;
}

function BySingleSignOn({ next, refused, withPassword }: BySingleSignOnProps): ReactNode {
  const refusal = refusalWording(refused);
  return (
    <>
      {refusal && (
        <Notice tone="bad" title={refusal.title}>
          {refusal.advice}
        </Notice>
      )}
      <div className="flex flex-col gap-2">
        {refusal?.ofAccount && (
          <SingleSignOnLink query={{ next, account: 'other' }}>Use another account</SingleSignOnLink>
        )}
        <SingleSignOnLink query={{ next }} variant={refusal?.ofAccount ? 'secondary' : 'primary'}>
          {refusal ? 'Try again' : 'Continue with single sign-on'}
        </SingleSignOnLink>
      </div>
      {withPassword && (
        <>
          <OrWithPassword />
          <EntryForm action={signIn} submit="Sign in" hidden={{ next }} password="current" secondary />
          <p className="text-muted">Forgot it? Ask an admin of your team for a link.</p>
        </>
      )}
      <p className="border-t pt-3 text-muted">
        If you run this server, <InlineCode>skillgauge sign-in</InlineCode> prints a link that signs you in.
      </p>
    </>
  );
}

function ConfirmLink({ token }: { token: string }): ReactNode {
  return (
    <EntryCard title="Sign in as the owner">
      <p>This link works once. Use it in the browser that you want to be signed in to.</p>
      <form method="post" action={`/sign-in/link?${new URLSearchParams({ token })}`} className="flex flex-col">
        <Button type="submit" variant="primary">
          Sign in
        </Button>
      </form>
    </EntryCard>
  );
}

export default async function SignInPage({ searchParams }: RouteProps): Promise<ReactNode> {
  const { link, next, token, refused } = await loadEntryParams(searchParams);
  if (token && (await userIdOfLink(token))) return <ConfirmLink token={token} />;
  // Someone who is signed in and opens a used callback again has nothing to be told. Any other refusal is news to them.
  const isNews = refused !== 'expired' && oidcSettings() && refusalWording(refused);
  const actor = await currentActor();
  if (actor && !isNews) redirect(returnPath(next));
  const withPassword = passwordsAreOn() && (await hasPasswords());
  const withoutProvider = withPassword ? <ByPassword next={returnPath(next)} /> : <ByLink />;
  return (
    <EntryCard title="Sign in">
      <ViewerWatch user_id={actor?.user_id ?? null} />
      {(link === 'expired' || token) && (
        <Notice tone="bad" title="That link no longer works">
          It has been used already, it has expired, or its server has stopped.
        </Notice>
      )}
      {oidcSettings() ? (
        <BySingleSignOn next={returnPath(next)} refused={refused} withPassword={withPassword} />
      ) : (
        withoutProvider
      )}
    </EntryCard>
  );
}
