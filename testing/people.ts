import { randomUUID } from 'node:crypto';
import type { Actor, TeamRole } from '@/core/access/actor';
import { db } from '@/db/client';
import { users } from '@/db/schema/users';
import { authenticateSession, type SessionCookies, startSession } from '@/services/access/sessions';
import { storeRole } from '@/services/people/change-roles';

/** The `Cookie` header that a browser would send back. */
export function cookieOf(cookies: SessionCookies): string {
  return cookies.map((cookie) => cookie.split(';')[0]).join('; ');
}

export function actorWith(cookie: string): Promise<Actor | null> {
  return authenticateSession(new Headers({ cookie }));
}

/** A new person with a session and no password, in the database that this process has open. */
export async function signedInPerson({
  roles = {},
  admin = false,
}: {
  roles?: Record<string, TeamRole>;
  admin?: boolean;
} = {}): Promise<{ actor: Actor; cookie: string; id: string; email: string }> {
  const id = randomUUID();
  const email = `${id}@example.com`;
  await db().transaction(async (tx) => {
    await tx.insert(users).values({ id, email, admin, name: `Person ${id.slice(0, 4)}` });
    for (const [team, role] of Object.entries(roles)) await storeRole(tx, id, team, role);
  });
  const cookie = cookieOf(await startSession(id));
  return { actor: (await actorWith(cookie)) as Actor, cookie, id, email };
}
