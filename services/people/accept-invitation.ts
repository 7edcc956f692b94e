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
import { mayUsePassword, storePassword } from '@/services/access/credentials';
import { changePeople, findPerson, rightsByHand } from '@/services/access/person-rows';
import { type SessionCookies, startSession } from '@/services/access/sessions';
import { signInWithPassword } from '@/services/access/sign-in';
import { openLink } from './account-links';
import { storeRole } from './change-roles';
import { auditRights } from './rights';

const newcomerSchema = z.object({ name: nameSchema, password: passwordSchema });

interface OpenInvitation extends Rights {
  email: string;
  has_account: boolean;
  takes_password: boolean;
}

/** Looking does not use the link up, since chat programs fetch whatever is pasted into them. */
export async function readInvitation(token: string): Promise<OpenInvitation> {
  const { link, person } = await db().transaction((tx) => openLink('invitation', token, tx));
  const { email, admin, teams } = link;
  return { email, admin, teams, has_account: person !== undefined, takes_password: mayUsePassword(person) };
}

/** It only ever adds to what the person has. */
export async function grantInvitation(link: AccountLink, person: Person, tx: Transaction): Promise<void> {
  await tx.delete(accountLinks).where(eq(accountLinks.id, link.id));
  if (link.admin) await tx.update(users).set({ admin: true }).where(eq(users.id, person.id));
  const byHand = await rightsByHand(person, tx);
  for (const { team, role } of link.teams) {
    if (outranks(role, roleIn(byHand, team))) await storeRole(tx, person.id, team, role);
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
    await grantInvitation(link, (await findPerson({ id }, tx)) as Person, tx);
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
    if (person) await grantInvitation(link, person, tx);
  });
  return cookies;
}
