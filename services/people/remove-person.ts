import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { Person } from '@/core/access/person';
import { users, verifications } from '@/db/schema/users';
import { revokeKeysBeyond } from '@/services/access/keys';
import { changePeople, type Who } from '@/services/access/person-rows';
import { dropLinks } from './account-links';
import { auditRights, authorizeAccount, keepAnAdmin, requirePerson, seenBy } from './rights';

/** Their sessions, password and roles go with them, as do the links and the reading keys that they made. */
export function removePerson(actor: Actor, who: Who): Promise<Pick<Person, 'id' | 'name' | 'email'>> {
  return changePeople(async (tx) => {
    const person = await requirePerson(actor, who, tx);
    const { id, name, email } = person;
    authorizeAccount(actor, person, 'remove the account of');
    await keepAnAdmin(person, tx);
    await dropLinks(tx, person, (link) => link.purpose === 'reset' || seenBy(actor, link).length > 0);
    await revokeKeysBeyond(actor, id, { admin: false, teams: [] }, tx);
    await tx.delete(verifications).where(eq(verifications.value, id));
    await tx.delete(users).where(eq(users.id, id));
    await auditRights(actor, { action: 'user.remove', target: email ?? name }, person, tx);
    return { id, name, email };
  });
}
