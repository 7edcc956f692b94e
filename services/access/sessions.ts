import { type Actor, DEFAULT_TEAM } from '@/core/access/actor';
import { auth } from './auth';

/** The `Set-Cookie` values of a new session, or null if the link is wrong or has expired. */
export async function signInWithLink(token: string, headers: Headers): Promise<string[] | null> {
  const response = await (await auth()).api.signInWithLink({ body: { token }, headers, asResponse: true });
  return response.ok ? response.headers.getSetCookie() : null;
}

/** Who a request's cookie belongs to, if anyone. */
export async function authenticateSession(headers: Headers): Promise<Actor | null> {
  if (!headers.has('cookie')) return null;
  const session = await (await auth()).api.getSession({ headers });
  if (!session) return null;
  return { kind: 'user', name: session.user.name, team: DEFAULT_TEAM, admin: session.user.admin, roles: {} };
}

/** Deletes the session, after which its cookie is worthless. */
export async function endSession(headers: Headers): Promise<void> {
  await (await auth()).api.signOut({ headers });
}
