import { eq } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { actorOf } from '@/core/access/person';
import { db } from '@/db/client';
import { users } from '@/db/schema/users';
import { auth } from './auth';
import { browserCookie } from './known-browser';
import { findPerson } from './person-rows';

/** The `Set-Cookie` values of a new session. */
export type SessionCookies = string[];

/** Adds to a new session's cookies the one by which its browser is known at the next sign-in. */
export async function noteSignIn(id: string, cookies: SessionCookies): Promise<SessionCookies> {
  const [user] = await db().update(users).set({ signed_in_at: new Date() }).where(eq(users.id, id)).returning();
  return user ? [...cookies, await browserCookie(user.email)] : cookies;
}

/** The caller has made sure of who is asking. */
export async function startSession(id: string): Promise<SessionCookies> {
  const { headers } = await (await auth()).api.startSession({ body: { id }, returnHeaders: true });
  return noteSignIn(id, headers.getSetCookie());
}

/** Who a request's cookie belongs to, if anyone. Nothing is cached, so a change of roles holds from the next request. */
export async function authenticateSession(headers: Headers): Promise<Actor | null> {
  if (!headers.get('cookie')) return null;
  const session = await (await auth()).api.getSession({ headers });
  const person = session && (await findPerson({ id: session.user.id }));
  return person ? actorOf(person) : null;
}

/** Deletes the session, after which its cookie is worthless. Returns the `Set-Cookie` values that remove it. */
export async function endSession(headers: Headers): Promise<SessionCookies> {
  return (await (await auth()).api.signOut({ headers, returnHeaders: true })).headers.getSetCookie();
}
