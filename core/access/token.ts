import { hash, randomBytes } from 'node:crypto';

export const KEY_PREFIX = 'sgk_';

/** Hex, so that a double click selects all of it and no shell or URL needs it escaped. */
export function newToken(): string {
  return randomBytes(24).toString('hex');
}

/** Tokens are random, so a quick hash keeps them as safe as a slow one would. */
export function hashToken(token: string): string {
  return hash('sha256', token, 'hex');
}
