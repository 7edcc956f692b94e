import { eq, lte, sql } from 'drizzle-orm';
import { log } from '@/adapters/log';
import { hashToken } from '@/core/access/token';
import { SkillgaugeError } from '@/core/errors';
import { plural } from '@/core/format/number';
import { db } from '@/db/client';
import { passwordAttempts as attempts } from '@/db/schema/password-attempts';
import { type Client, clientOf } from './client-address';
import { knownBrowser } from './known-browser';

const WINDOW = sql`interval '5 minutes'`;

/** Wrong passwords allowed in one window. One address stops at `pair`, far short of shutting others out of an account. */
export const ATTEMPT_LIMITS = { address: 50, pair: 5, proxy: 10, account: 30, browser: 5 } as const;

type Limit = keyof typeof ATTEMPT_LIMITS;

/** What an attempt counts against. In this order, one that its address may not make never reaches the wider counts. */
function limitsFor(email: string, { address, shared, via }: Client, browser: string | null): [Limit, ...string[]][] {
  if (browser !== null) return [['browser', browser]];
  const limits: [Limit, ...string[]][] = shared ? [] : [['address', address]];
  limits.push(['pair', address, email]);
  // This count depends on no header, so forged addresses do not get round it.
  if (via !== undefined) limits.push(['proxy', via, email]);
  return [...limits, ['account', email]];
}

async function forgetEndedWindows(): Promise<void> {
  await db().delete(attempts).where(lte(attempts.ends_at, sql`now()`));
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

/** Counts one more of something in the current window, and says whether there are still at most `limit`. */
export async function isWithinLimit(what: string[], limit: number): Promise<boolean> {
  await forgetEndedWindows();
  return (await countIn(hashToken(JSON.stringify(what)))).count <= limit;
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
  const client = clientOf(headers);
  const { address } = client;
  const buckets = limitsFor(email, client, await knownBrowser(email, headers)).map((parts) => ({
    limit: parts[0],
    bucket: hashToken(JSON.stringify(parts)),
  }));
  await forgetEndedWindows();
  for (const { limit, bucket } of buckets) {
    const { count, seconds } = await countIn(bucket);
    if (count <= ATTEMPT_LIMITS[limit]) continue;
    if (count === ATTEMPT_LIMITS[limit] + 1) log.warn('Too many sign-in attempts', { address, limit });
    const minutes = Math.max(1, Math.round(seconds / 60));
    throw new SkillgaugeError('forbidden', `Too many attempts. Try again in ${plural(minutes, 'minute')}.`);
  }
  const value = await check();
  for (const { limit, bucket } of buckets) {
    const count = limit === 'pair' || limit === 'browser' ? 0 : sql`${attempts.count} - 1`;
    await db().update(attempts).set({ count }).where(eq(attempts.bucket, bucket));
  }
  return value;
}
