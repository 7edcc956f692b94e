import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from '@modelcontextprotocol/client';
import { dataFolder } from '@/adapters/env';
import { readIfThere, writePrivately } from '@/adapters/files/config-file';
import { digest } from '@/core/digest';
import { isObject, tryParseJson } from '@/core/json';

/** A token is renewed this long before it expires, or halfway through a shorter life. */
const RENEWAL_MARGIN_MS = 60_000;
/** A lock whose holder has not touched it for this long was left by a process that died. */
const STALE_LOCK_MS = 20_000;
/** For a request to an authorization server. Shorter than a lock can go stale. */
export const OAUTH_TIMEOUT_MS = 15_000;

interface Tokens {
  access_token: string;
  refresh_token?: string;
  scope?: string;
  /** In milliseconds since 1970. Absent if the server did not say. */
  expires_at?: number;
  renew_at?: number;
}

/** It holds all that a renewal needs, so that nothing in `skillgauge.yaml` can decide where its tokens go. */
export interface Login extends Tokens {
  logged_in_at: number;
  client: OAuthClientInformationMixed;
  authorization_server: string;
  metadata?: AuthorizationServerMetadata;
  resource?: string;
}

/** What is kept about a server that has asked for a login. */
export interface LoginFile {
  login: Login | null;
  /** The scopes that the server has said it needs, which the next login asks for. */
  wanted_scope?: string;
}

export function tokensOf({ access_token, refresh_token, scope, expires_in }: OAuthTokens): Tokens {
  if (!expires_in) return { access_token, refresh_token, scope, expires_at: undefined, renew_at: undefined };
  const expires_at = Date.now() + expires_in * 1000;
  const renew_at = expires_at - Math.min(RENEWAL_MARGIN_MS, expires_in * 500);
  return { access_token, refresh_token, scope, expires_at, renew_at };
}

/** A login is found by its server's whole URL, and never by a connector's name. */
function pathOf(url: string): string {
  return join(dataFolder(), 'mcp-logins', `${digest(new URL(url).href)}.json`);
}

/** Null if the server has not asked for a login. A damaged file counts as none. */
export function readLoginFile(url: string): LoginFile | null {
  const file = tryParseJson(readIfThere(pathOf(url)));
  return isObject(file) && 'login' in file ? (file as unknown as LoginFile) : null;
}

/** Replaces the file with what `change` makes of it, while no other process does. Null removes it. */
export async function changeLoginFile(
  url: string,
  change: (file: LoginFile | null) => Promise<LoginFile | null> | LoginFile | null,
): Promise<LoginFile | null> {
  const path = pathOf(url);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const { default: lockfile } = await import('proper-lockfile');
  const release = await lockfile.lock(path, {
    realpath: false,
    stale: STALE_LOCK_MS,
    retries: { retries: 500, minTimeout: 10, maxTimeout: 100 },
    // By default this ends the process. Tokens that have just been issued must be saved all the same.
    onCompromised: () => {},
  });
  try {
    const before = readLoginFile(url);
    const after = await change(before);
    if (after === null) rmSync(path, { force: true });
    else if (after !== before) writePrivately(path, JSON.stringify(after));
    return after;
  } finally {
    await Promise.allSettled([release()]);
  }
}
