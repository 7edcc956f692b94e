import { and, eq } from 'drizzle-orm';
import { db, type Transaction } from '@/db/client';
import { accountLinks } from '@/db/schema/account-links';
import { userAccounts, userSessions, users } from '@/db/schema/users';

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

/** Also ends every session of the person's, and any reset link. The row has the shape that better-auth looks for. */
export async function storePassword(
  tx: Transaction,
  { id, email }: { id: string; email: string },
  hash: string,
): Promise<void> {
  await tx
    .insert(userAccounts)
    .values({ id, userId: id, accountId: id, providerId: 'credential', password: hash })
    .onConflictDoUpdate({ target: userAccounts.id, set: { password: hash, updatedAt: new Date() } });
  await tx.delete(userSessions).where(eq(userSessions.userId, id));
  await tx.delete(accountLinks).where(and(eq(accountLinks.email, email), eq(accountLinks.purpose, 'reset')));
}
