import { Argument, type Command, Option } from 'commander';
import { addExamples, wholeNumber } from '@/cli/options';
import { dayOf, isJsonOutput, note, report, safeText } from '@/cli/output';
import { table } from '@/cli/table';
import { LOCAL_ACTOR, TEAM_ROLES, type TeamRole } from '@/core/access/actor';
import { describeRights, INVITATION_DAYS, type Invitation, OWNER } from '@/core/access/person';
import { plural } from '@/core/format/number';
import { findPerson, type Who } from '@/services/access/person-rows';
import { startDatabase } from '@/services/database';
import type { IssuedLink } from '@/services/people/account-links';
import { changeRoles, type RoleChange } from '@/services/people/change-roles';
import { invite, listInvitations, revokeInvitations } from '@/services/people/invitations';
import { type ListedPerson, listPeople } from '@/services/people/list-people';
import { removePerson } from '@/services/people/remove-person';
import { createResetLink } from '@/services/people/reset-password';

function peopleTable(people: ListedPerson[]): string {
  if (people.length === 0) return 'Nobody has an account yet. Start with: skillgauge users invite EMAIL --team NAME';
  return table(
    ['Name', 'Email', 'Roles', 'Last sign-in'],
    people.map((person) => [person.name, person.email ?? '', describeRights(person), dayOf(person.signed_in_at)]),
  );
}

function invitationTable(invitations: Invitation[]): string {
  if (invitations.length === 0) return 'No invitation is open.';
  return table(
    ['Email', 'Roles', 'Invited by', 'Expires', 'Id'],
    invitations.map((open) => [
      open.email,
      describeRights(open),
      open.invited_by ?? 'local',
      dayOf(open.expires_at),
      open.id,
    ]),
  );
}

const EMAIL = "the person's email address";

/** The owner may have no email yet, and can be named by the id "owner". */
const named = (email: string): Who => (email === OWNER.id ? { id: OWNER.id } : { email });

function reportLink(link: IssuedLink): void {
  report(link, () => link.url);
  if (!isJsonOutput()) note(`Send this to ${link.email} yourself. It works once, until ${dayOf(link.expires_at)}.`);
}

async function change(email: string, wanted: RoleChange): Promise<void> {
  const before = await findPerson(named(email));
  const rights = await changeRoles(LOCAL_ACTOR, named(email), wanted);
  if (before?.single_sign_on && !isJsonOutput()) note('Whatever their groups give them returns at their next sign-in.');
  report({ email, ...rights }, () => safeText(`${email}: ${describeRights(rights)}.`));
}

function defineInvitations(command: Command): void {
  command
    .command('invite')
    .description('Print an invitation link')
    .argument('<email>', EMAIL)
    .option('--team <team...>', 'the teams to join, which are created if they are new')
    .addOption(new Option('--role <role>', 'their role in those teams').choices(TEAM_ROLES).default('member'))
    .option('--server-admin', 'let them see and do everything, in every team')
    .option('--days <days>', 'how long the link works', wholeNumber(1, INVITATION_DAYS.most), INVITATION_DAYS.usual)
    .action(async (email: string, options: { team?: string[]; role: TeamRole; serverAdmin?: true; days: number }) => {
      const { role, days, serverAdmin: admin } = options;
      const teams = options.team?.map((team) => ({ team, role }));
      reportLink(await invite(LOCAL_ACTOR, { email, teams, admin, days }));
    });
  command
    .command('invitations')
    .description('List the invitations that are still open')
    .action(async () => report(await listInvitations(LOCAL_ACTOR), invitationTable));
  command
    .command('uninvite')
    .description('Revoke an invitation')
    .argument('<invitation>', 'its id, or an email address for all of its invitations')
    .action(async (which: string) => {
      report(await revokeInvitations(LOCAL_ACTOR, which), ({ length }) => `Revoked ${plural(length, 'invitation')}.`);
    });
}

export function define(command: Command): void {
  command.hook('preAction', startDatabase);
  command
    .command('list')
    .description('List the people and their roles')
    .action(async () => report(await listPeople(LOCAL_ACTOR), peopleTable));
  defineInvitations(command);
  command
    .command('role')
    .description("Set a person's role in a team")
    .argument('<email>', EMAIL)
    .argument('<team>', "the team's name")
    .addArgument(new Argument('<role>', 'none takes them out of the team').choices([...TEAM_ROLES, 'none']))
    .action((email: string, team: string, role: TeamRole | 'none') =>
      change(email, { teams: [{ team, role: role === 'none' ? null : role }] }),
    );
  command
    .command('promote')
    .description('Make a person a server admin')
    .argument('<email>', EMAIL)
    .action((email: string) => change(email, { admin: true }));
  command
    .command('demote')
    .description('Leave a server admin only their roles in teams')
    .argument('<email>', EMAIL)
    .action((email: string) => change(email, { admin: false }));
  command
    .command('reset')
    .description('Print a link with which a person chooses a new password')
    .argument('<email>', EMAIL)
    .action(async (email: string) => reportLink(await createResetLink(LOCAL_ACTOR, named(email))));
  command
    .command('remove')
    .description("Remove a person's account, their sessions and all but the ingest keys that they made")
    .argument('<email>', EMAIL)
    .action(async (email: string) => {
      report(await removePerson(LOCAL_ACTOR, named(email)), () => safeText(`Removed ${email}.`));
    });
  addExamples(command, [
    'users list',
    'users invite name@example.com --team shop --team billing --role viewer',
    'users invitations',
    'users uninvite name@example.com',
    'users role name@example.com shop admin',
    'users promote name@example.com',
    'users demote name@example.com',
    'users reset name@example.com',
    'users remove name@example.com',
  ]);
}
