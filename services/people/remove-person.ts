import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { NO_RIGHTS, type Person } from '@/core/access/person';
import type { Transaction } from '@/db/client';
import { removedPeople } from '@/db/schema/removed-people';
import { userAccounts, users, verifications } from '@/db/schema/users';
import { revokeKeysBeyond } from '@/services/access/keys';
import { changePeople, type Who } from '@/services/access/person-rows';
import { dropLinks } from './account-links';
import { auditRights, authorizeAccount, keepAnAdmin, requirePerson, seenBy } from './rights';

/** Otherwise their next single sign-on would make the account again. */
async function keepOut({ id, email, single_sign_on }: Person, tx: Transaction): Promise<void> {
  if (email === null) return;
  const [credential] = await tx.select().from(userAccounts).where(eq(userAccounts.userId, id));
  const removal = { subject: single_sign_on ? credential?.accountId : null, removed_at: new Date() };
  await tx
    .insert(removedPeople)
    .values({ email, ...removal })
    .onConflictDoUpdate({ target: removedPeople.email, set: removal });
}

/** Their sessions, password and roles go with them, as do the links and the reading keys that they made. */
export function removePerson(actor: Actor, who: Who): Promise<Pick<Person, 'id' | 'name' | 'email'>> {
  return changePeople(async (tx) => {
    const person = await requirePerson(actor, who, tx);
    const { id, name, email } = person;
    authorizeAccount(actor, person, 'remove the account of');
    await keepAnAdmin(person, tx);
    await dropLinks(tx, person, (link) => link.purpose === 'reset' || seenBy(actor, link).length > 0);
    await revokeKeysBeyond(actor, id, NO_RIGHTS, tx);
    await tx.delete(verifications).where(eq(verifications.value, id));
    await keepOut(person, tx);
    await tx.delete(users).where(eq(users.id, id));
    await auditRights(actor, { action: 'user.remove', target: email ?? name }, person, tx);
    return { id, name, email };
  });
}
