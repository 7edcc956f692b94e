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

/** A relative address keeps the browser on the host name for which the cookies are set. */
export function redirectTo(path: string, cookies: string[] = []): Response {
  const headers = new Headers({ location: path, 'cache-control': 'no-store' });
  for (const cookie of cookies) headers.append('set-cookie', cookie);
  return new Response(null, { status: 303, headers });
}
