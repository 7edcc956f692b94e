import type { ReactNode } from 'react';
import { passwordsAreOn } from '@/adapters/env';
import { requirePerson } from '@/app/_server/require-actor';
import { viewerOrigin } from '@/app/_server/viewer-origin';
import { RightsBadges } from '@/app/(dashboard)/settings/people/rights-badges';
import { Card } from '@/components/ui/card';
import { OWNER } from '@/core/access/person';
import { mayUsePassword } from '@/services/access/credentials';
import { listPersonalKeys } from '@/services/access/keys';
import { may, mayAnywhere } from '@/services/authorize';
import { ownAccount } from '@/services/people/own-account';
import { listTeams } from '@/services/teams/list-teams';
import { CredentialsDialog, PasswordDialog, ProfileDialog } from './dialogs';
import { PersonalKeys } from './personal-keys';

export default async function AccountPage(): Promise<ReactNode> {
  const actor = await requirePerson();
  const person = await ownAccount(actor);
  const { name, email } = person;
  const teams = mayAnywhere(actor, 'read')
    ? [...new Set([actor.team, ...(await listTeams(actor)).map((team) => team.name)])]
    : [];
  const facts: [string, ReactNode][] = [
    ['Name', name],
    ['Email', email],
    ['Sign-in', person.single_sign_on && 'Single sign-on'],
    ['Roles', <RightsBadges key="roles" rights={person} />],
    ['Home team', teams.length > 1 && actor.team],
  ];
  return (
    <>
      <Card title="Profile" actions={<ProfileDialog name={name} team={actor.team} teams={teams} />}>
        <dl className="grid grid-cols-[6rem_minmax(0,1fr)] gap-y-2 wrap-anywhere">
          {facts
            .filter(([, value]) => value)
            .map(([label, value]) => (
              <div key={label} className="contents">
                <dt className="text-muted">{label}</dt>
                <dd>{value}</dd>
              </div>
            ))}
        </dl>
      </Card>
      <PersonalKeys
        keys={await listPersonalKeys(actor)}
        teams={teams.filter((team) => may(actor, 'ingest', team))}
        server={await viewerOrigin()}
        lapse={person.single_sign_on || (!passwordsAreOn() && person.id !== OWNER.id)}
      />
      {mayUsePassword(person) && !person.single_sign_on && (
        <Card title="Password">
          <div className="-mt-2 flex flex-col items-start gap-3">
            <p className="text-muted">
              {email === null
                ? 'You came in by a link from the server’s terminal. With a password you can sign in without one.'
                : 'Changing it signs you out everywhere else.'}
            </p>
            {email === null ? <CredentialsDialog /> : <PasswordDialog email={email} />}
          </div>
        </Card>
      )}
    </>
  );
}
