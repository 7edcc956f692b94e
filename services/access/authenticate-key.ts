import { eq, getTableColumns } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { hashToken } from '@/core/access/token';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { apiKeys } from '@/db/schema/api-keys';
import { KEY_USER } from './keys';

/** A busy key would otherwise cost a write with every request. */
const LAST_USED_GRAIN_MS = 60_000;

export async function authenticateKey(token: string): Promise<Actor> {
  const [key] = await db()
    .select({ ...getTableColumns(apiKeys), user: KEY_USER })
    .from(apiKeys)
    .where(eq(apiKeys.hash, hashToken(token)));
  if (!key) throw new SkillgaugeError('unauthenticated', 'This Skillgauge key is not known, or has been revoked.');
  if (Date.now() - (key.last_used_at?.getTime() ?? 0) > LAST_USED_GRAIN_MS) {
    await db().update(apiKeys).set({ last_used_at: new Date() }).where(eq(apiKeys.id, key.id));
  }
  const { team, role, name, prefix, user } = key;
  const rights = { team, admin: role === 'admin', roles: { [team]: role } };
  return { kind: 'key', name: name ?? prefix, handle: prefix, ...(user && { person: user }), ...rights };
}
