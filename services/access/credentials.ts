import { and, eq } from 'drizzle-orm';
import { oidcSettings, passwordsAreOn } from '@/adapters/env';
import type { Person } from '@/core/access/person';
import { SkillgaugeError } from '@/core/errors';
import { db, type Transaction } from '@/db/client';
import { accountLinks } from '@/db/schema/account-links';
import { userAccounts, userSessions, users } from '@/db/schema/users';
import { findPerson } from './person-rows';

/** Waits for a change of it that is under way. */
export async function passwordHashOf(email: string): Promise<string | null> {
  const [row] = await db()
    .select({ hash: userAccounts.password })
    .from(userAccounts)
    .innerJoin(users, eq(users.id, userAccounts.userId))
    .where(eq(users.email, email))
    .for('share', { of: userAccounts });
  return row?.hash ?? null;
}

type Credential = Pick<typeof userAccounts.$inferSelect, 'providerId' | 'accountId' | 'password'>;

/** Replaces the way in which a person signs in. It also ends every session of theirs, and any reset link. */
export async function storeCredential(
  tx: Transaction,
  { id, email }: { id: string; email: string },
  credential: Credential,
): Promise<void> {
  await tx
    .insert(userAccounts)
    .values({ id, userId: id, ...credential })
    .onConflictDoUpdate({ target: userAccounts.id, set: { ...credential, updatedAt: new Date() } });
  await tx.delete(userSessions).where(eq(userSessions.userId, id));
  await tx.delete(accountLinks).where(and(eq(accountLinks.email, email), eq(accountLinks.purpose, 'reset')));
}

/** Someone who signs in through the identity provider may have none, since it would outlast their access there. */
export function mayUsePassword(person?: Pick<Person, 'single_sign_on'>): boolean {
  return passwordsAreOn() && !(person?.single_sign_on && oidcSettings());
}

export function requirePasswords(person?: Pick<Person, 'single_sign_on'>): void {
  if (mayUsePassword(person)) return;
  const which = passwordsAreOn() ? 'This account' : 'This server';
  throw new SkillgaugeError('conflict', `${which} uses single sign-on, and has no passwords.`);
}

/** The row has the shape that better-auth looks for. */
export async function storePassword(tx: Transaction, who: { id: string; email: string }, hash: string): Promise<void> {
  requirePasswords(await findPerson({ id: who.id }, tx));
  await storeCredential(tx, who, { providerId: 'credential', accountId: who.id, password: hash });
}
