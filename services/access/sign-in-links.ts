import { randomUUID } from 'node:crypto';
import { and, eq, gt, lt, type SQL, sql } from 'drizzle-orm';
import { listeningHost, publicUrl } from '@/adapters/env';
import type { Actor } from '@/core/access/actor';
import { OWNER } from '@/core/access/person';
import { hashToken, newToken } from '@/core/access/token';
import { isLocalUrl, isLoopback } from '@/core/loopback';
import { db } from '@/db/client';
import { users, verifications } from '@/db/schema/users';
import { authorizeAdmin } from '@/services/authorize';

const LIFETIME_MS = 24 * 60 * 60 * 1000;
/** A server's log keeps a link that nobody has opened, and others may read that log. */
const SHARED_LIFETIME_MS = 60 * 60 * 1000;
const RENEWAL_MS = 10_000;
const LEASE = sql`now() + interval '1 minute'`;

function identifierOf(token: string): string {
  return `sign-in-link:${hashToken(token)}`;
}

/** Whether people on other machines can reach this server. Its sign-in links then work once. */
export function isSharedServer(): boolean {
  const url = publicUrl();
  return !isLoopback(listeningHost()) || (url !== undefined && !isLocalUrl(url));
}

async function storeLink(actor: Actor, base: string, expiresAt: Date | SQL): Promise<{ id: string; url: string }> {
  authorizeAdmin(actor, 'create a sign-in link');
  const [id, token] = [randomUUID(), newToken()];
  await db().insert(users).values(OWNER).onConflictDoNothing();
  await db()
    .delete(verifications)
    .where(lt(verifications.createdAt, new Date(Date.now() - LIFETIME_MS)));
  await db()
    .insert(verifications)
    .values({ id, identifier: identifierOf(token), value: OWNER.id, expiresAt });
  return { id, url: new URL(`/sign-in/link?token=${token}`, base).href };
}

/** A link that signs the owner in. */
export async function createSignInLink(
  actor: Actor,
  dashboardUrl: string,
  lifetimeMs: number = LIFETIME_MS,
): Promise<{ url: string; expires_at: Date }> {
  const expires_at = new Date(Date.now() + lifetimeMs);
  return { url: (await storeLink(actor, dashboardUrl, expires_at)).url, expires_at };
}

/** The link that a server prints. It works only while this process renews it, so that a killed one leaves none behind. */
export async function holdSignInLink(
  actor: Actor,
  dashboardUrl: string,
): Promise<{ url: string; revoke(): Promise<void> }> {
  const { id, url } = await storeLink(actor, dashboardUrl, LEASE);
  const seconds = (isSharedServer() ? SHARED_LIFETIME_MS : LIFETIME_MS) / 1000;
  const expiresAt = sql`least(${LEASE}, ${verifications.createdAt} + make_interval(secs => ${seconds}))`;
  const renew = async (): Promise<unknown> =>
    db().update(verifications).set({ expiresAt }).where(eq(verifications.id, id));
  // The next renewal makes up for one that the database missed.
  const timer = setInterval(() => renew().catch(() => {}), RENEWAL_MS).unref();
  return {
    url,
    async revoke() {
      clearInterval(timer);
      await db().delete(verifications).where(eq(verifications.id, id));
    },
  };
}

/** Null if the link is wrong, used up or expired. Of several calls that use it up at once, one gets the id. */
export async function userIdOfLink(token: string, { useUp = false } = {}): Promise<string | null> {
  const works = and(eq(verifications.identifier, identifierOf(token)), gt(verifications.expiresAt, sql`now()`));
  const [link] = await (useUp
    ? db().delete(verifications).where(works).returning()
    : db().select().from(verifications).where(works));
  return link?.value ?? null;
}
