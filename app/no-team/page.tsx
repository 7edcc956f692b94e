import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { EntryCard } from '@/app/_entry/entry-card';
import { SignOutForm } from '@/app/_entry/sign-out-form';
import { requirePerson } from '@/app/_server/require-actor';
import { Button, ButtonLink } from '@/components/ui/button';
import { ViewerWatch } from '@/components/viewer/viewer-watch';
import { mayAnywhere } from '@/services/authorize';

export default async function NoTeamPage(): Promise<ReactNode> {
  const actor = await requirePerson();
  if (mayAnywhere(actor, 'read')) redirect('/');
  return (
    <EntryCard title="You are not in a team">
      <ViewerWatch user_id={actor.user_id ?? null} />
      <p>
        Captures, skills and benchmarks all belong to teams. Ask an admin of yours to invite{' '}
        <strong className="font-medium">{actor.handle}</strong>, and open the link that they send you.
      </p>
      <div className="flex flex-wrap gap-2">
        <ButtonLink href="/" variant="primary">
          Check again
        </ButtonLink>
        <ButtonLink href="/settings/account">Your account</ButtonLink>
        <SignOutForm>
          <Button type="submit">Sign out</Button>
        </SignOutForm>
      </div>
    </EntryCard>
  );
}
