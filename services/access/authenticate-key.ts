import { eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import { passwordsAreOff } from '@/adapters/env';
import type { Actor } from '@/core/access/actor';
import { OWNER } from '@/core/access/person';
import { KEY_LAPSE_DAYS, KEY_PAUSED } from '@/core/access/personal-key';
import { hashToken } from '@/core/access/token';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { apiKeys } from '@/db/schema/api-keys';
import { KEY_USER } from './keys';
import { HAS_SINGLE_SIGN_ON } from './person-rows';

/** A busy key would otherwise cost a write with every request. */
const LAST_USED_GRAIN_MS = 60_000;

/**
 * Of those with whose access the key would end, one whom the identity provider has not vouched for lately. With passwords
 * off that includes someone who has never used it, as is so of everyone who left before. The owner needs no provider.
 */
function absentPerson(): SQL<string | null> {
  const needsProvider = passwordsAreOff()
    ? sql`(${HAS_SINGLE_SIGN_ON} or users.id <> ${OWNER.id})`
    : HAS_SINGLE_SIGN_ON;
  return sql`(
    select email from users
    where users.id in (api_keys.person_id, case when api_keys.role <> 'ingest' then api_keys.maker_id end)
      and coalesce(signed_in_at, users.created_at) < now() - make_interval(days => ${KEY_LAPSE_DAYS}) and ${needsProvider}
    limit 1)`;
}

export async function authenticateKey(token: string): Promise<Actor> {
  const [key] = await db()
    .select({ ...getTableColumns(apiKeys), user: KEY_USER, absent: absentPerson() })
    .from(apiKeys)
    .where(eq(apiKeys.hash, hashToken(token)));
  if (!key) throw new SkillgaugeError('unauthenticated', 'This Skillgauge key is not known, or has been revoked.');
  if (key.absent !== null) {
    const why = `${key.absent} has not signed in for ${KEY_LAPSE_DAYS} days`;
    throw new SkillgaugeError('unauthenticated', `${KEY_PAUSED}, since ${why}. Signing in resumes it.`);
  }
  if (Date.now() - (key.last_used_at?.getTime() ?? 0) > LAST_USED_GRAIN_MS) {
    await db().update(apiKeys).set({ last_used_at: new Date() }).where(eq(apiKeys.id, key.id));
  }
  const { team, role, name, prefix, user } = key;
  const rights = { team, admin: role === 'admin', roles: { [team]: role } };
  return { kind: 'key', name: name ?? prefix, handle: prefix, ...(user && { person: user }), ...rights };
}
