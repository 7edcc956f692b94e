import { drizzleAdapter } from 'better-auth/adapters/drizzle';
import { APIError, createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { betterAuth } from 'better-auth/minimal';
import { z } from 'zod';
import { publicUrl } from '@/adapters/env';
import { log } from '@/adapters/log';
import { db } from '@/db/client';
import { generatedValue } from '@/db/generated-value';
import { userAccounts, userSessions, users, verifications } from '@/db/schema/users';

const SESSION_SECONDS = 30 * 24 * 60 * 60;

/** For someone whom a link has vouched for. It has no path, so it could not be mounted. */
const startSession = createAuthEndpoint({ method: 'POST', body: z.object({ id: z.string() }) }, async (context) => {
  const { internalAdapter } = context.context;
  const user = await internalAdapter.findUserById(context.body.id);
  if (!user) throw new APIError('UNAUTHORIZED');
  await setSessionCookie(context, { session: await internalAdapter.createSession(user.id), user });
  return context.json({ signed_in: true });
});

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
    // A page cannot renew its cookie while it renders, so a session has a fixed length.
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    advanced: {
      // Cookies ignore ports, so two installations on one host need different names.
      cookiePrefix: `skillgauge-${await generatedValue('installation_id')}`,
      ipAddress: { disableIpTracking: true },
    },
    logger: { level: 'error', log: (_, message) => log.error(message, { source: 'better-auth' }) },
    telemetry: { enabled: false },
    plugins: [{ id: 'start-session', endpoints: { startSession } }],
  });
}

let created: ReturnType<typeof createAuth> | undefined;

/** None of better-auth's own routes is mounted, so there is no way to sign up, nor round the rate limit. */
export function auth(): ReturnType<typeof createAuth> {
  created ??= createAuth().catch((error: unknown) => {
    created = undefined;
    throw error;
  });
  return created;
}
