import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { APIError, createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { betterAuth } from 'better-auth/minimal';
import { generateState, parseState } from 'better-auth/oauth2';
import { eq } from 'drizzle-orm';
import { z } from 'zod';
import { publicUrl } from '@/adapters/env';
import { log } from '@/adapters/log';
import type { Actor } from '@/core/access/actor';
import { actorOf } from '@/core/access/person';
import { db } from '@/db/client';
import { generatedValue } from '@/db/generated-value';
import { userAccounts, userSessions, users, verifications } from '@/db/schema/users';
import { mayUsePassword } from './credentials';
import { browserCookie, cookiePrefix } from './known-browser';
import { findPerson } from './person-rows';

const SESSION_SECONDS = 30 * 24 * 60 * 60;
/** A change at the identity provider shows only at a sign-in, so those who use it sign in each working day. */
const SINGLE_SIGN_ON_MS = 12 * 60 * 60 * 1000;

/** Starts a session with no password, for someone who has opened a valid link. It has no path, so it is no route. */
const startSessionEndpoint = createAuthEndpoint(
  { method: 'POST', body: z.object({ id: z.string() }) },
  async (context) => {
    const { internalAdapter } = context.context;
    const user = await internalAdapter.findUserById(context.body.id);
    if (!user) throw new APIError('UNAUTHORIZED');
    await setSessionCookie(context, { session: await internalAdapter.createSession(user.id), user });
    return context.json({ signed_in: true });
  },
);

const pendingSchema = z.object({
  next: z.string(),
  invitation: z.string().optional(),
  codeVerifier: z.string(),
  nonce: z.string(),
});

/** What a sign-in must remember while the browser is at the identity provider. */
export type PendingSignIn = z.infer<typeof pendingSchema>;

const saveStateEndpoint = createAuthEndpoint({ method: 'POST', body: pendingSchema }, (context) =>
  generateState(context, { additionalData: context.body, codeVerifier: context.body.codeVerifier }),
);

const takeStateEndpoint = createAuthEndpoint(
  { method: 'POST', query: z.object({ state: z.string() }) },
  async (context) => ({
    pending: await parseState(context).then(pendingSchema.parse, () => null),
  }),
);

function logLibraryError(message: string): void {
  // Going back to a used callback causes this one, and the audit log has it.
  if (message !== 'Failed to parse state') log.error(message, { source: 'better-auth' });
}

/** The return type is left to inference, since better-auth derives its whole API from these options. */
async function createAuth() {
  return betterAuth({
    secret: await generatedValue('session_secret'),
    baseURL: publicUrl() ?? 'http://127.0.0.1',
    database: drizzleAdapter(db(), {
      provider: 'pg',
      schema: { user: users, session: userSessions, account: userAccounts, verification: verifications },
    }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    // An encrypted cookie, so that a visitor who merely starts to sign in stores nothing here.
    account: { storeStateStrategy: 'cookie' },
    // A page cannot renew its cookie while it renders, so a session has a fixed length.
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    advanced: { cookiePrefix: await cookiePrefix(), ipAddress: { disableIpTracking: true } },
    logger: { level: 'error', log: (_, message) => logLibraryError(message) },
    telemetry: { enabled: false },
    plugins: [
      {
        id: 'skillgauge',
        endpoints: { startSession: startSessionEndpoint, saveState: saveStateEndpoint, takeState: takeStateEndpoint },
      },
    ],
  });
}

let created: ReturnType<typeof createAuth> | undefined;

/** None of better-auth's own routes is mounted, so there is no way to sign up, or to get round the rate limit. */
export function auth(): ReturnType<typeof createAuth> {
  created ??= createAuth().catch((error: unknown) => {
    created = undefined;
    throw error;
  });
  return created;
}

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

/** `state` goes to the identity provider, and is good only with these cookies. */
export async function savePendingSignIn(body: PendingSignIn): Promise<{ state: string; cookies: SessionCookies }> {
  const { headers, response } = await (await auth()).api.saveState({ body, returnHeaders: true });
  return { state: response.state, cookies: headers.getSetCookie() };
}

/** Null unless this browser began the sign-in of that `state` a moment ago. The cookies make it forget that. */
export async function takePendingSignIn(
  state: string | undefined,
  headers: Headers,
): Promise<{ pending: PendingSignIn | null; cookies: SessionCookies }> {
  const taken = await (await auth()).api.takeState({ query: { state: state ?? '' }, headers, returnHeaders: true });
  return { pending: taken.response.pending, cookies: taken.headers?.getSetCookie() ?? [] };
}

/** Who a request's cookie belongs to, if anyone. Nothing is cached, so a change of roles holds from the next request. */
export async function authenticateSession(headers: Headers): Promise<Actor | null> {
  if (!headers.get('cookie')) return null;
  const session = await (await auth()).api.getSession({ headers });
  const person = session && (await findPerson({ id: session.user.id }));
  if (!session || !person) return null;
  // Decided here and not when it starts, so that turning passwords off also shortens the sessions that they began.
  const hasEnded = !mayUsePassword(person) && Date.now() - session.session.createdAt.getTime() > SINGLE_SIGN_ON_MS;
  return hasEnded ? null : actorOf(person);
}

/** Deletes the session, after which its cookie is worthless. Returns the `Set-Cookie` values that remove it. */
export async function endSession(headers: Headers): Promise<SessionCookies> {
  return (await (await auth()).api.signOut({ headers, returnHeaders: true })).headers.getSetCookie();
}
