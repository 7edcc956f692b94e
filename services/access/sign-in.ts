import { isAPIError } from 'better-auth/api';
import { z } from 'zod';
import { emailSchema } from '@/core/access/fields';
import type { Person } from '@/core/access/person';
import { isSkillgaugeError, SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { auditRefusal, auditSignIn } from './audit-sign-in';
import { isForwarded } from './client-address';
import { passwordHashOf, requirePasswords } from './credentials';
import { limitAttempts } from './limit-attempts';
import { findPerson } from './person-rows';
import { auth, noteSignIn, type SessionCookies, startSession } from './sessions';
import { isSharedServer, userIdOfLink } from './sign-in-links';

const credentialsSchema = z.object({ email: emailSchema, password: z.string('is required') });

/** A forwarded request shows that others can reach a server, whatever it has been told of its address. */
export function linksWorkOnce(headers: Headers): boolean {
  return isSharedServer() || isForwarded(headers);
}

/** Null if the link is wrong, used up or expired. */
export async function signInWithLink(token: string, headers: Headers = new Headers()): Promise<SessionCookies | null> {
  const id = await userIdOfLink(token, { useUp: linksWorkOnce(headers) });
  const owner = id === null ? undefined : await findPerson({ id });
  if (!owner) {
    await auditRefusal({ method: 'link', reason: 'the link is wrong, used up or expired' }, headers);
    return null;
  }
  await auditSignIn(owner, 'link', headers);
  return startSession(owner.id);
}

/** The one place where a password is checked. better-auth takes as long over an unknown email as over a known one. */
async function checkPassword(
  body: z.infer<typeof credentialsSchema>,
  headers: Headers,
  refusal: string,
): Promise<SessionCookies> {
  requirePasswords();
  return limitAttempts(body.email, headers, async () => {
    const hash = await passwordHashOf(body.email);
    const signedIn = await (await auth()).api.signInEmail({ body, returnHeaders: true }).catch((error: unknown) => {
      if (!isAPIError(error) || error.statusCode >= 500) throw error;
    });
    // Checking is slow, and a change of password meanwhile could not end a session that did not exist yet.
    if (hash !== (await passwordHashOf(body.email)) || !signedIn) throw new SkillgaugeError('unauthenticated', refusal);
    await auditSignIn((await findPerson({ id: signedIn.response.user.id })) as Person, 'password', headers);
    return noteSignIn(signedIn.response.user.id, signedIn.headers.getSetCookie());
  });
}

export async function signInWithPassword(
  given: object,
  headers: Headers,
  refusal = 'The email or the password is wrong.',
): Promise<SessionCookies> {
  const body = parseInput(credentialsSchema, given);
  return checkPassword(body, headers, refusal).catch(async (error: unknown) => {
    if (isSkillgaugeError(error))
      await auditRefusal({ method: 'password', reason: error.message, email: body.email }, headers);
    throw error;
  });
}
