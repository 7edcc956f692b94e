import { hashPassword } from 'better-auth/crypto';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { passwordSchema } from '@/core/access/fields';
import { actorOf, type Person } from '@/core/access/person';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { db } from '@/db/client';
import { requirePasswords, storePassword } from '@/services/access/credentials';
import { changePeople, type Who } from '@/services/access/person-rows';
import { type SessionCookies, startSession } from '@/services/access/sessions';
import { dashboardUrl } from '@/services/dashboard-address';
import { dropLinks, type IssuedLink, issueLink, openLink } from './account-links';
import { auditRights, authorizeAccount, requirePerson } from './rights';

/** Whoever holds the link can become the person, so only an admin of all their teams may make one. */
export async function createResetLink(actor: Actor, who: Who): Promise<IssuedLink> {
  const base = await dashboardUrl();
  return changePeople(async (tx) => {
    const person = await requirePerson(actor, who, tx);
    const { email } = person;
    authorizeAccount(actor, person, 'reset the password of');
    requirePasswords(person);
    if (email === null) throw new SkillgaugeError('conflict', 'The owner has no password yet, and signs in by link.');
    if (person.id === actor.user_id) {
      throw new SkillgaugeError('forbidden', 'Change your own password under Your account, or ask another admin.');
    }
    await dropLinks(tx, person, ({ purpose }) => purpose === 'reset');
    await auditRights(actor, { action: 'password.link', target: email }, person, tx);
    return issueLink(actor, { purpose: 'reset', email, days: 1 }, base, tx);
  });
}

export async function readResetLink(token: string): Promise<{ email: string }> {
  const { link, person } = await db().transaction((tx) => openLink('reset', token, tx));
  requirePasswords(person);
  return { email: link.email };
}

export async function resetPassword(token: string, given: { password?: string }): Promise<SessionCookies> {
  // Hashing is slow on purpose, so the link is checked first.
  const { email } = await readResetLink(token);
  const hash = await hashPassword(parseInput(z.object({ password: passwordSchema }), given).password);
  const id = await changePeople(async (tx) => {
    const person = (await openLink('reset', token, tx)).person as Person;
    await storePassword(tx, { id: person.id, email }, hash);
    await auditRights(actorOf(person), { action: 'password.reset', target: email }, person, tx);
    return person.id;
  });
  return startSession(id);
}
