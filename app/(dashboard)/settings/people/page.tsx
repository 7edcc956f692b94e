import type { ReactNode } from 'react';
import { requireActor } from '@/app/_server/require-actor';
import type { RouteProps } from '@/app/_server/route-props';
import { AdminsOnly } from '@/app/(dashboard)/settings/admins-only';
import { loadTeamSearch, TeamSearch } from '@/components/filters/list-filters';
import { Card } from '@/components/ui/card';
import { roleIn } from '@/core/access/person';
import { searchList } from '@/core/search-list';
import { listInvitations } from '@/services/people/invitations';
import { listPeople } from '@/services/people/list-people';
import { administeredTeams } from '@/services/teams/administered-teams';
import { InviteDialog } from './dialogs';
import { InvitationTable, PeopleTable } from './tables';

/** Fewer than this are taken in at a glance. */
const SEARCHABLE_FROM = 8;

export default async function PeoplePage({ searchParams }: RouteProps): Promise<ReactNode> {
  const actor = await requireActor();
  const teams = await administeredTeams(actor);
  if (teams.length === 0) return <AdminsOnly>An admin of your team invites people and changes roles.</AdminsOnly>;
  const { team, q } = await loadTeamSearch(searchParams);
  const [people, invitations] = await Promise.all([listPeople(actor), listInvitations(actor)]);
  const ofTeam = people.filter((person) => !team || roleIn(person, team));
  const shown = searchList(ofTeam, q, ({ name, email }) => `${name} ${email ?? ''}`);
  return (
    <>
      {(people.length >= SEARCHABLE_FROM || team || q) && <TeamSearch label="people" teams={teams} team={team} />}
      <Card
        title="People"
        description={actor.admin ? 'Everyone who can sign in.' : 'Everyone in the teams that you administer.'}
        actions={<InviteDialog teams={teams} />}
        flush
      >
        <PeopleTable people={shown} teams={teams} viewerId={actor.user_id} />
      </Card>
      {invitations.length > 0 && (
        <Card title="Open invitations" description="If a link is lost, invite the person again." flush>
          <InvitationTable invitations={invitations} />
        </Card>
      )}
    </>
  );
}
