import { parseSetCookieHeader, toCookieOptions } from 'better-auth/cookies';
import { cookies } from 'next/headers';
import type { SessionCookies } from '@/services/access/sessions';

/** Hands a new session to the browser that called a server action. */
export async function keepSession(starting: Promise<SessionCookies>): Promise<void> {
  const jar = await cookies();
  for (const [name, cookie] of (await starting).flatMap((header) => [...parseSetCookieHeader(header)])) {
    jar.set(name, cookie.value, toCookieOptions(cookie));
  }
}
