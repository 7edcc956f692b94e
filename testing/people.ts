import { randomUUID } from 'node:crypto';
import { type Actor, LOCAL_ACTOR, type TeamRole } from '@/core/access/actor';
import { PEER_HEADER } from '@/core/access/request-headers';
import { db } from '@/db/client';
import { users } from '@/db/schema/users';
import { authenticateSession, type SessionCookies, startSession } from '@/services/access/sessions';
import { acceptInvitation } from '@/services/people/accept-invitation';
import { storeRole } from '@/services/people/change-roles';
import { invite } from '@/services/people/invitations';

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

export const PASSWORD = 'a few plain words';

export function tokenOf({ url }: { url: string }): string {
  return new URL(url).searchParams.get('token') ?? '';
}

/** The headers of a request from this address, as the web server passes them on. */
export function from(address: string, headers: Record<string, string> = {}): Headers {
  return new Headers({ ...headers, [PEER_HEADER]: address });
}

/** A new member of a team, who came in by invitation and has `PASSWORD`. */
export async function invitedPerson(team: string): Promise<{ actor: Actor; cookie: string; email: string }> {
  const email = `${randomUUID()}@example.com`;
  const link = await invite(LOCAL_ACTOR, { email, teams: [{ team, role: 'member' }] });
  const cookie = cookieOf(
    await acceptInvitation(tokenOf(link), { name: 'Invited', password: PASSWORD }, new Headers()),
  );
  return { actor: (await actorWith(cookie)) as Actor, cookie, email };
}
