import { hashPassword } from 'better-auth/crypto';
import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { emailSchema, nameSchema, passwordSchema } from '@/core/access/fields';
import type { Person } from '@/core/access/person';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { db } from '@/db/client';
import { users } from '@/db/schema/users';
import { storePassword } from '@/services/access/credentials';
import { changePeople, findPerson } from '@/services/access/person-rows';
import { type SessionCookies, startSession } from '@/services/access/sessions';
import { signInWithPassword } from '@/services/access/sign-in';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize } from '@/services/authorize';
import { teamNamed } from '@/services/team-named';

const profileSchema = z.object({ name: nameSchema, home_team: nameSchema.optional() });
const passwordChangeSchema = z.object({ current: z.string('is required'), password: passwordSchema });
const ownerSchema = z.object({ name: nameSchema, email: emailSchema, password: passwordSchema });

export async function ownAccount(actor: Actor): Promise<Person> {
  const person = actor.user_id && (await findPerson({ id: actor.user_id }));
  if (!person) throw new SkillgaugeError('forbidden', 'Only a person has an account.');
  return person;
}

export async function saveProfile(actor: Actor, given: object): Promise<void> {
  const { id } = await ownAccount(actor);
  const profile = parseInput(profileSchema, given);
  profile.home_team &&= await teamNamed(actor, profile.home_team);
  if (profile.home_team !== undefined) authorize(actor, 'read', profile.home_team);
  await db().update(users).set(profile).where(eq(users.id, id));
}

/** Ends every session, and starts a new one for the browser that asked. */
export async function changePassword(actor: Actor, given: object, headers: Headers): Promise<SessionCookies> {
  const { id, email } = await ownAccount(actor);
  if (email === null) throw new SkillgaugeError('conflict', 'This account has no password yet.');
  const { current, password } = parseInput(passwordChangeSchema, given);
  await signInWithPassword({ email, password: current }, headers, 'The current password is wrong.');
  const hash = await hashPassword(password);
  await changePeople(async (tx) => {
    await storePassword(tx, { id, email }, hash);
    await recordAudit(actor, { action: 'password.change', team: null, target: email }, tx);
  });
  return startSession(id);
}

/** Gives the owner, who came in by a printed link, an email and a password. It works once. */
export async function claimAccount(actor: Actor, given: object): Promise<SessionCookies> {
  const { id, email: claimed } = await ownAccount(actor);
  if (claimed !== null) throw new SkillgaugeError('conflict', 'This account has an email and a password already.');
  const { name, email, password } = parseInput(ownerSchema, given);
  const hash = await hashPassword(password);
  await changePeople(async (tx) => {
    if (await findPerson({ email }, tx)) throw new SkillgaugeError('conflict', `${email} has an account already.`);
    await tx.update(users).set({ name, email }).where(eq(users.id, id));
    await storePassword(tx, { id, email }, hash);
    await recordAudit(actor, { action: 'user.email', team: null, target: email }, tx);
  });
  return startSession(id);
}
