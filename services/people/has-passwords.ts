import { isNotNull } from 'drizzle-orm';
import { db } from '@/db/client';
import { userAccounts } from '@/db/schema/users';

/** Until somebody has one, a sign-in form could only refuse. */
export async function hasPasswords(): Promise<boolean> {
  return (await db().$count(userAccounts, isNotNull(userAccounts.password))) > 0;
}
