import type { Actor } from '@/core/access/actor';
import type { Person } from '@/core/access/person';
import { selectPeople } from '@/services/access/person-rows';
import { authorizeSomeTeam, seenBy } from './reach';

/** `manageable` says whether the actor may reset the password, or remove the account. */
export type ListedPerson = Omit<Person, 'home_team'> & { manageable: boolean };

export async function listPeople(actor: Actor): Promise<ListedPerson[]> {
  authorizeSomeTeam(actor);
  return (await selectPeople(undefined)).flatMap(({ home_team: _, ...person }) => seenBy(actor, person));
}
