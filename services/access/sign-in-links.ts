import { randomUUID } from 'node:crypto';
import { and, eq, gt, lt } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { hashToken, newToken } from '@/core/access/token';
import { db } from '@/db/client';
import { users, verifications } from '@/db/schema/users';
import { authorizeAdmin } from './authorize';

const LIFETIME_MS = 24 * 60 * 60 * 1000;

/** Stands for whoever can open the data folder. It has no password, and its address cannot exist. */
const OWNER = { id: 'owner', name: 'owner', email: 'owner@skillgauge.invalid', admin: true };

export interface SignInLink {
  url: string;
  expires_at: Date;
  revoke(): Promise<unknown>;
}

function identifierOf(token: string): string {
  return `sign-in-link:${hashToken(token)}`;
}

/** A link that signs the owner in. It can be used again, in another browser say, until it expires or is revoked. */
export async function createSignInLink(actor: Actor, dashboardUrl: string): Promise<SignInLink> {
  authorizeAdmin(actor, 'create a sign-in link');
  const [id, token, expiresAt] = [randomUUID(), newToken(), new Date(Date.now() + LIFETIME_MS)];
  await db().insert(users).values(OWNER).onConflictDoNothing();
  await db().delete(verifications).where(lt(verifications.expiresAt, new Date()));
  await db()
    .insert(verifications)
    .values({ id, identifier: identifierOf(token), value: OWNER.id, expiresAt });
  return {
    url: new URL(`/sign-in/link?token=${token}`, dashboardUrl).href,
    expires_at: expiresAt,
    revoke: async () => db().delete(verifications).where(eq(verifications.id, id)),
  };
}

export async function userIdOfLink(token: string): Promise<string | null> {
  const [link] = await db()
    .select()
    .from(verifications)
    .where(and(eq(verifications.identifier, identifierOf(token)), gt(verifications.expiresAt, new Date())));
  return link?.value ?? null;
}
