import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { APIError, createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { betterAuth } from 'better-auth/minimal';
import { z } from 'zod';
import { publicUrl } from '@/adapters/env';
import { db } from '@/db/client';
import { generatedValue } from '@/db/generated-value';
import { userAccounts, userSessions, users, verifications } from '@/db/schema/users';
import { userIdOfLink } from './sign-in-links';

const SESSION_SECONDS = 30 * 24 * 60 * 60;

const signInWithLink = createAuthEndpoint(
  '/sign-in/link',
  { method: 'POST', body: z.object({ token: z.string() }) },
  async (context) => {
    const { internalAdapter } = context.context;
    const userId = await userIdOfLink(context.body.token);
    const user = userId && (await internalAdapter.findUserById(userId));
    const session = user && (await internalAdapter.createSession(user.id));
    if (!user || !session) throw new APIError('UNAUTHORIZED');
    await setSessionCookie(context, { session, user });
    return context.json({ signed_in: true });
  },
);

/** The return type is left to inference, since better-auth derives its whole API from these options. */
async function createAuth() {
  return betterAuth({
    secret: await generatedValue('session_secret'),
    baseURL: publicUrl() ?? 'http://127.0.0.1',
    database: drizzleAdapter(db(), {
      provider: 'pg',
      schema: { user: users, session: userSessions, account: userAccounts, verification: verifications },
    }),
    user: { additionalFields: { admin: { type: 'boolean', input: false } } },
    // A page cannot renew its cookie while it renders, so a session has a fixed length.
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    // Cookies ignore ports, so two installations on one host need different names.
    advanced: { cookiePrefix: `skillgauge-${await generatedValue('installation_id')}` },
    telemetry: { enabled: false },
    plugins: [{ id: 'sign-in-link', endpoints: { signInWithLink } }],
  });
}

let created: ReturnType<typeof createAuth> | undefined;

/** None of better-auth's own routes is mounted, so there is no way to sign up. */
export function auth(): ReturnType<typeof createAuth> {
  created ??= createAuth().catch((error: unknown) => {
    created = undefined;
    throw error;
  });
  return created;
}
