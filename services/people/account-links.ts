import { and, eq, gt, inArray, lt } from 'drizzle-orm';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { actorOf, type Person } from '@/core/access/person';
import { hashToken, newToken } from '@/core/access/token';
import { SkillgaugeError } from '@/core/errors';
import { DAY_MS } from '@/core/time/time';
import type { Transaction } from '@/db/client';
import { type AccountLink, accountLinks } from '@/db/schema/account-links';
import { findPerson } from '@/services/access/person-rows';
import { covers } from './rights';

const PAGES = { invitation: '/join', reset: '/reset' } as const;

export interface IssuedLink {
  id: string;
  email: string;
  /** Shown this once. */
  url: string;
  expires_at: Date;
}

type NewLink = Pick<typeof accountLinks.$inferInsert, 'purpose' | 'email' | 'admin' | 'teams'> & { days: number };

export async function issueLink(
  actor: Actor,
  { days, ...link }: NewLink,
  base: string,
  tx: Transaction,
): Promise<IssuedLink> {
  const [token, expires_at] = [newToken(), new Date(Date.now() + days * DAY_MS)];
  await tx.delete(accountLinks).where(lt(accountLinks.expires_at, new Date()));
  const [row] = await tx
    .insert(accountLinks)
    .values({ ...link, hash: hashToken(token), created_by: actor.user_id, expires_at })
    .returning();
  const url = new URL(`${PAGES[link.purpose]}?token=${token}`, base).href;
  return { id: (row as AccountLink).id, email: link.email, url, expires_at };
}

/**
 * A link, with the account of its email if there is one. It is good only while its maker could make it again: rights
 * that they have lost, or that its holder has gained, must not be reached through it.
 */
export async function openLink(
  purpose: AccountLink['purpose'],
  token: string,
  tx: Transaction,
): Promise<{ link: AccountLink; person: Person | undefined }> {
  const { hash, expires_at } = accountLinks;
  const [link] = await tx
    .select()
    .from(accountLinks)
    .where(and(eq(hash, hashToken(token)), eq(accountLinks.purpose, purpose), gt(expires_at, new Date())));
  const person = link && (await findPerson({ email: link.email }, tx));
  const maker = link?.created_by ? await findPerson({ id: link.created_by }, tx) : undefined;
  const atStake = purpose === 'reset' ? person : link;
  if (link && atStake && covers(maker ? actorOf(maker) : LOCAL_ACTOR, atStake)) return { link, person };
  throw new SkillgaugeError('not_found', 'This link has been used, has expired or was revoked. Ask for a new one.');
}

/** Deletes a person's outdated links, so that none can undo a change that was just made. */
export async function dropLinks(
  tx: Transaction,
  { email }: { email: string | null },
  outdated: (link: AccountLink) => boolean,
): Promise<void> {
  const links = email === null ? [] : await tx.select().from(accountLinks).where(eq(accountLinks.email, email));
  const ids = links.filter(outdated).map(({ id }) => id);
  await tx.delete(accountLinks).where(inArray(accountLinks.id, ids));
}
