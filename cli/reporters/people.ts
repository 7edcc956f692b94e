import { table } from '@/cli/table';
import { describeRights, type Invitation } from '@/core/access/person';
import type { ListedPerson } from '@/services/people/list-people';

export function dayOf(date: Date | null): string {
  return date?.toISOString().slice(0, 10) ?? 'never';
}

export function peopleTable(people: ListedPerson[]): string {
  if (people.length === 0) return 'Nobody has an account yet. Start with: skillgauge users invite EMAIL --team NAME';
  return table(
    ['Name', 'Email', 'Roles', 'Last sign-in'],
    people.map((person) => [person.name, person.email ?? '', describeRights(person), dayOf(person.signed_in_at)]),
  );
}

export function invitationTable(invitations: Invitation[]): string {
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
