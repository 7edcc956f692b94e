import { getIP } from 'better-auth/api';
import { eq, lte, sql } from 'drizzle-orm';
import { trustedProxies } from '@/adapters/env';
import { log } from '@/adapters/log';
import { PEER_HEADER } from '@/core/access/request-headers';
import { hashToken } from '@/core/access/token';
import { SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { db } from '@/db/client';
import { passwordAttempts as attempts } from '@/db/schema/password-attempts';

const WINDOW = sql`interval '5 minutes'`;

/** Wrong passwords allowed in one window. One address stops at `pair`, far short of shutting others out of an account. */
export const ATTEMPT_LIMITS = { address: 50, pair: 5, account: 30 } as const;

/** `X-Forwarded-For` counts only as far as trusted proxies wrote it. An IPv6 address stands for its /64. */
function clientAddress(headers: Headers): string {
  const [peer, proxies] = [headers.get(PEER_HEADER) ?? '', trustedProxies()];
  const hops = proxies.length > 0 ? `${headers.get('x-forwarded-for') ?? ''},${peer}` : peer;
  const options = { advanced: { ipAddress: { trustedProxies: proxies } } };
  return getIP(new Headers({ 'x-forwarded-for': hops }), options) ?? peer;
}

async function countIn(bucket: string): Promise<{ count: number; seconds: number }> {
  const [row] = await db()
    .insert(attempts)
    .values({ bucket, count: 1, ends_at: sql`now() + ${WINDOW}` })
    .onConflictDoUpdate({ target: attempts.bucket, set: { count: sql`${attempts.count} + 1` } })
    .returning({
      count: attempts.count,
      seconds: sql`extract(epoch from ${attempts.ends_at} - now())`.mapWith(Number),
    });
  return row as NonNullable<typeof row>;
}

/**
 * Runs a check of a password, which throws if it is wrong. The attempt is counted first and given back on success, so
 * that guesses sent side by side count too. An email with no account is counted like any other.
 */
export async function limitAttempts<Value>(
  email: string,
  headers: Headers,
  check: () => Promise<Value>,
): Promise<Value> {
  const address = clientAddress(headers);
  const bucketOf = (...parts: string[]): string => hashToken(JSON.stringify(parts));
  const buckets = {
    address: bucketOf('from', address),
    pair: bucketOf('both', address, email),
    account: bucketOf('for', email),
  };
  await db().delete(attempts).where(lte(attempts.ends_at, sql`now()`));
  // In this order, an attempt that its address may not make never reaches the account's count.
  for (const limit of ['address', 'pair', 'account'] as const) {
    const { count, seconds } = await countIn(buckets[limit]);
    if (count <= ATTEMPT_LIMITS[limit]) continue;
    if (count === ATTEMPT_LIMITS[limit] + 1) log.warn('Too many sign-in attempts', { address, limit });
    const minutes = Math.max(1, Math.round(seconds / 60));
    throw new SkillgaugeError('forbidden', `Too many attempts. Try again in ${plural(minutes, 'minute')}.`);
  }
  const value = await check();
  await db().delete(attempts).where(eq(attempts.bucket, buckets.pair));
  for (const bucket of [buckets.address, buckets.account]) {
    await db()
      .update(attempts)
      .set({ count: sql`${attempts.count} - 1` })
      .where(eq(attempts.bucket, bucket));
  }
  return value;
}
