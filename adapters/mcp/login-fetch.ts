import {
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  OAuthError,
  refreshAuthorization,
} from '@modelcontextprotocol/client';
import { loadSettings } from '@/adapters/files/workspace';
import { outboundFetch } from '@/adapters/outbound';
import { HIDDEN } from '@/core/connectors/hide-secrets';
import { hasAuthorization, loginProblem } from '@/core/connectors/login';
import type { RemoteEndpoint } from '@/core/connectors/resolve-connector';
import { fillVariables } from '@/core/connectors/variables';
import { type ErrorCode, messageOf, SkillgaugeError } from '@/core/errors';
import { createRedactor, type Redact } from '@/core/secrets/redact-values';
import { excerpt } from '@/core/text';
import { changeLoginFile, type Login, OAUTH_TIMEOUT_MS, readLoginFile, tokensOf } from './logins';

/** The answers of an authorization server after which only a new login helps. Any other may pass. */
const ENDED = ['invalid_grant', 'invalid_client', 'unauthorized_client', 'invalid_token', 'access_denied'];
const SECRETS_KEPT = 8;
const MAX_REDIRECTS = 5;

export interface LoginFetch {
  /** Sends the server's token, if there is a login, and renews it as needed. */
  fetch: FetchLike;
  /** Hides the tokens that have been used, which a server may repeat in a result or an error. */
  redact: Redact;
  /** Waits for a renewal under way: its answer may hold the only refresh token that is still good. */
  settle(): Promise<unknown>;
}

export const oauthFetch: FetchLike = (url, init) =>
  outboundFetch(url, { ...init, signal: AbortSignal.timeout(OAUTH_TIMEOUT_MS) });

/** Follows the redirects that the SDK's transport would: within the origin, so that no header goes elsewhere. */
export async function fetchWithinOrigin(send: FetchLike, url: string, init: RequestInit): Promise<Response> {
  for (let [followed, at] = [0, new URL(url)]; ; followed++) {
    const response = await send(at, { ...init, redirect: 'manual' });
    const next = URL.parse(response.headers.get('location') ?? '', at.href);
    if (![307, 308].includes(response.status) || next?.origin !== at.origin || followed === MAX_REDIRECTS)
      return response;
    await response.body?.cancel();
    at = next;
  }
}

/** Null if the login has ended. */
async function refreshed(login: Login): Promise<Login | null> {
  if (login.refresh_token === undefined) return null;
  try {
    const tokens = await refreshAuthorization(login.authorization_server, {
      metadata: login.metadata,
      clientInformation: login.client,
      refreshToken: login.refresh_token,
      resource: login.resource,
      fetchFn: oauthFetch,
    });
    return { ...login, ...tokensOf({ scope: login.scope, ...tokens }) };
  } catch (error) {
    if (error instanceof OAuthError && ENDED.includes(error.code)) return null;
    throw new SkillgaugeError('unavailable', `the server's login could not be renewed: ${messageOf(error)}`);
  }
}

export function loginFetch(name: string, { url, headers }: RemoteEndpoint): LoginFetch {
  if (hasAuthorization(headers)) return { fetch: outboundFetch, redact: (text) => text, settle: async () => {} };
  let secrets: string[] = [];
  let redact = createRedactor([]);
  let renewal: Promise<Login | null> | undefined;

  function remember({ access_token, refresh_token, client }: Login): void {
    if (secrets.includes(access_token)) return;
    const used = [client.client_secret, refresh_token, access_token].flatMap((secret) => secret || []);
    secrets = [...new Set([...used, ...secrets])].slice(0, SECRETS_KEPT);
    redact = createRedactor(secrets.map((value) => ({ name: HIDDEN, value })));
  }

  /** A refresh token may be good for one use only, so whoever finds that another has renewed takes that one's tokens. */
  function renew(used: Login): Promise<Login | null> {
    renewal ??= changeLoginFile(url, async (file) =>
      file?.login?.access_token === used.access_token ? { ...file, login: await refreshed(file.login) } : file,
    )
      .then((file) => file?.login ?? null)
      .finally(() => {
        renewal = undefined;
      });
    return renewal;
  }

  async function renewIfDue(login: Login): Promise<Login | null> {
    remember(login);
    const { refresh_token, renew_at = Infinity, expires_at = Infinity } = login;
    if (refresh_token === undefined || Date.now() < renew_at) return login;
    return renew(login).catch((error: unknown) => {
      if (Date.now() < expires_at) return login;
      throw error;
    });
  }

  function send(to: string | URL, init: RequestInit | undefined, login: Login | null): Promise<Response> {
    if (login === null || new URL(to).origin !== new URL(url).origin) return outboundFetch(to, init);
    remember(login);
    const authorized = new Headers(init?.headers);
    authorized.set('authorization', `Bearer ${login.access_token}`);
    return outboundFetch(to, { ...init, headers: Object.fromEntries(authorized) });
  }

  /** A connector that a benchmark defines has no name in the registry, so its URL stands in the command. */
  function loginNeeded(detail: string, code: ErrorCode = 'unavailable'): SkillgaugeError {
    const isRegistered = fillVariables(loadSettings().connectors[name]?.url ?? '', process.env) === url;
    return new SkillgaugeError(code, loginProblem(isRegistered ? name : url, detail));
  }

  async function fetch(to: string | URL, init?: RequestInit): Promise<Response> {
    const file = readLoginFile(url);
    let login = file?.login ? await renewIfDue(file.login) : null;
    let response = await send(to, init, login);
    if (response.status === 401 && login !== null) {
      await response.body?.cancel();
      login = await renew(login);
      if (login === null) throw loginNeeded(', since the last one has ended');
      response = await send(to, init, login);
    }
    const { error, scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
    if (response.status === 403 && error === 'insufficient_scope' && scope && login !== null) {
      await response.body?.cancel();
      const wanted_scope = computeScopeUnion(file?.wanted_scope, login.scope, scope);
      await changeLoginFile(url, (latest) => latest && { ...latest, wanted_scope });
      throw loginNeeded(` with the scope "${excerpt(scope, 100)}"`, 'forbidden');
    }
    // Where a connector has headers and the server does not speak of OAuth, it is their key that was refused.
    if (response.status === 401 && (login !== null || resourceMetadataUrl || Object.keys(headers).length === 0)) {
      await response.body?.cancel();
      if (file === null) await Promise.allSettled([changeLoginFile(url, (latest) => latest ?? { login: null })]);
      if (login !== null) throw loginNeeded(', since it refuses the token of the last one (HTTP 401)');
      throw loginNeeded(resourceMetadataUrl ? '' : ', or a key under "headers" (HTTP 401)');
    }
    if (response.ok && file?.login === null)
      await Promise.allSettled([changeLoginFile(url, (latest) => (latest?.login ? latest : null))]);
    return response;
  }

  return { fetch, redact: (text) => redact(text), settle: () => Promise.allSettled([renewal]) };
}
