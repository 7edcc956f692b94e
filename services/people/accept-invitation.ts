import { randomUUID } from 'node:crypto';
import { hashPassword } from 'better-auth/crypto';
import { eq } from 'drizzle-orm';
import { z } from 'zod';
import { nameSchema, passwordSchema } from '@/core/access/fields';
import { actorOf, outranks, type Person, type Rights, roleIn } from '@/core/access/person';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { db, type Transaction } from '@/db/client';
import { type AccountLink, accountLinks } from '@/db/schema/account-links';
import { users } from '@/db/schema/users';
import { storePassword } from '@/services/access/passwords';
import { changePeople, findPerson } from '@/services/access/person-rows';
import { type SessionCookies, startSession } from '@/services/access/sessions';
import { signInWithPassword } from '@/services/access/sign-in';
import { openLink } from './account-links';
import { storeRole } from './change-roles';
import { auditRights } from './rights';

const newcomerSchema = z.object({ name: nameSchema, password: passwordSchema });

/** Looking does not use the link up, since chat programs fetch whatever is pasted into them. */
export async function readInvitation(token: string): Promise<Rights & { email: string; has_account: boolean }> {
  const { link, person } = await db().transaction((tx) => openLink('invitation', token, tx));
  return { email: link.email, admin: link.admin, teams: link.teams, has_account: person !== undefined };
}

/** It only ever adds to what the person has. */
async function grant(link: AccountLink, person: Person, tx: Transaction): Promise<void> {
  await tx.delete(accountLinks).where(eq(accountLinks.id, link.id));
  if (link.admin) await tx.update(users).set({ admin: true }).where(eq(users.id, person.id));
  for (const { team, role } of link.teams) {
    if (outranks(role, roleIn(person, team))) await storeRole(tx, person.id, team, role);
  }
  await auditRights(actorOf(person), { action: 'invitation.accept', target: link.email }, link, tx);
}

async function createAccount(token: string, given: object): Promise<SessionCookies> {
  const { name, password } = parseInput(newcomerSchema, given);
  const [id, hash] = [randomUUID(), await hashPassword(password)];
  await changePeople(async (tx) => {
    const { link, person } = await openLink('invitation', token, tx);
    if (person) throw new SkillgaugeError('conflict', `${link.email} has an account by now. Open the link again.`);
    await tx.insert(users).values({ id, name, email: link.email });
    await storePassword(tx, { id, email: link.email }, hash);
    await grant(link, (await findPerson({ id }, tx)) as Person, tx);
  });
  return startSession(id);
}

/** An account that exists must give its password: otherwise inviting someone would be a way to become them. */
export async function acceptInvitation(
  token: string,
  given: { name?: string; password?: string },
  headers: Headers,
): Promise<SessionCookies> {
  const { email, has_account } = await readInvitation(token);
  if (!has_account) return createAccount(token, given);
  const cookies = await signInWithPassword({ email, password: given.password }, headers, 'The password is wrong.');
  await changePeople(async (tx) => {
    const { link, person } = await openLink('invitation', token, tx);
    if (person) await grant(link, person, tx);
  });
  return cookies;
}
