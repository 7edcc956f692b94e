import { createHmac } from 'node:crypto';
import { parseCookies } from 'better-auth/cookies';
import { publicUrl } from '@/adapters/env';
import { hashToken, newToken } from '@/core/access/token';
import { generatedValue } from '@/db/generated-value';
import { passwordHashOf } from './credentials';

const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** Cookies ignore ports, so two installations on one host need different names. */
export async function cookiePrefix(): Promise<string> {
  return `skillgauge-${await generatedValue('installation_id')}`;
}

/** The signature covers the password's hash, so a new password invalidates every browser's cookie. */
async function signed(id: string, email: string): Promise<string> {
  const text = JSON.stringify(['browser', id, email, await passwordHashOf(email)]);
  const secret = await generatedValue('session_secret');
  return `${id}.${createHmac('sha256', secret).update(text).digest('hex')}`;
}

/** A `Set-Cookie` value that outlasts the session. It signs nobody in: it only shows that this person once did, here. */
export async function browserCookie(email: string): Promise<string> {
  const secure = publicUrl()?.startsWith('https:') ? '; Secure' : '';
  const attributes = `Path=/; Max-Age=${YEAR_SECONDS}; HttpOnly; SameSite=Lax${secure}`;
  return `${await cookiePrefix()}.browser=${await signed(newToken(), email)}; ${attributes}`;
}

/** The id of a browser in which this person has signed in before. */
export async function knownBrowser(email: string, headers: Headers): Promise<string | null> {
  const value = parseCookies(headers.get('cookie') ?? '').get(`${await cookiePrefix()}.browser`);
  if (!value) return null;
  const [id = ''] = value.split('.');
  return hashToken(value) === hashToken(await signed(id, email)) ? id : null;
}
