import type { Actor } from '@/core/access/actor';
import type { Person } from '@/core/access/person';
import { mayUsePassword } from '@/services/access/credentials';
import { selectPeople } from '@/services/access/person-rows';
import { authorizeAnywhere } from '@/services/authorize';
import { seenBy } from './rights';

/** `manageable` says whether the actor may reset the password, or remove the account. */
export type ListedPerson = Omit<Person, 'home_team'> & { manageable: boolean; takes_password: boolean };

export async function listPeople(actor: Actor): Promise<ListedPerson[]> {
  authorizeAnywhere(actor, 'administer');
  return (await selectPeople(undefined)).flatMap(({ home_team: _, ...person }) =>
    seenBy(actor, { ...person, takes_password: mayUsePassword(person) }),
  );
}
