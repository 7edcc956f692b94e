import {
  assertSecureTokenEndpoint,
  auth,
  computeScopeUnion,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type FetchLike,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthTokens,
  selectClientAuthMethod,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import type { OAuthSettings } from '@/core/connectors/connector';
import type { RemoteEndpoint } from '@/core/connectors/resolve-connector';
import { asObject, asText } from '@/core/json';
import { isLoopback } from '@/core/loopback';
import { excerpt } from '@/core/text';
import { type Callback, listenForCallback } from './login-callback';
import { fetchWithinOrigin, oauthFetch } from './login-fetch';
import { changeLoginFile, type Login, readLoginFile, tokensOf } from './logins';

/** The person who logs in. */
export interface LoginPrompt {
  /** Sends them to `url`. Where their browser cannot reach this machine, they give its last address to `offer`. */
  show(url: string, offer: Callback['offer']): Promise<void> | void;
  warn(text: string): void;
}

function isSecure({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname));
}

function configuredClient({ client_id, client_secret_env }: OAuthSettings): OAuthClientInformationMixed | undefined {
  if (client_id === undefined) return undefined;
  const client_secret = client_secret_env && process.env[client_secret_env]?.trim();
  if (client_secret_env && !client_secret) throw new Error(`${client_secret_env} is not set.`);
  return { client_id, client_secret };
}

/** What the server says to a request with no token: where its authorization server is, and which scopes it wants. */
async function challengeOf({ url, headers }: RemoteEndpoint): Promise<Response> {
  const response = await fetchWithinOrigin(oauthFetch, url, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }),
  });
  await response.body?.cancel();
  return response;
}

/** OAuth's authorization code flow, with PKCE. An earlier login stays as it is unless this one succeeds. */
export async function logIn(endpoint: RemoteEndpoint, settings: OAuthSettings, prompt: LoginPrompt): Promise<void> {
  const serverUrl = new URL(endpoint.url);
  if (!isSecure(serverUrl)) throw new Error('a token would travel unencrypted. Use an https:// address.');
  let client = configuredClient(settings);
  const challenge = await challengeOf(endpoint);
  const { resourceMetadataUrl, scope: asked } = extractWWWAuthenticateParams(challenge);
  // The connector's headers may be what lets a request through to the server's host. No other host gets them.
  const fetchFn: FetchLike = (to, init) => {
    const own = new URL(to).origin === serverUrl.origin && endpoint.headers;
    return oauthFetch(to, { ...init, headers: { ...own, ...Object.fromEntries(new Headers(init?.headers)) } });
  };
  const discovery = await discoverOAuthServerInfo(serverUrl, { resourceMetadataUrl, fetchFn });
  const metadata = discovery.authorizationServerMetadata;
  if (metadata === undefined && client === undefined) {
    const advice = challenge.status === 401 ? 'Give it a key under "headers".' : 'It did not ask for one either.';
    throw new Error(`the server offers no OAuth login. ${advice}`);
  }
  if (client === undefined && metadata?.registration_endpoint === undefined) {
    throw new Error(
      'the server does not let clients register themselves. Register an OAuth app with it, and give the connector ' +
        '"oauth: { client_id: ID, redirect_url: http://localhost:PORT/callback }".',
    );
  }

  const callback = await listenForCallback(settings.redirect_url, prompt.warn);
  const made: { verifier?: string; resource?: string; tokens?: OAuthTokens } = {};
  const provider: OAuthClientProvider = {
    redirectUrl: callback.url,
    clientMetadata: {
      client_name: 'Skillgauge',
      redirect_uris: [callback.url],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: selectClientAuthMethod(
        { client_id: '' },
        metadata?.token_endpoint_auth_methods_supported ?? [],
      ),
    },
    // Its warnings are for those who write a provider.
    sdkLogger: {},
    state: () => callback.state,
    discoveryState: () => discovery,
    clientInformation: () => client,
    saveClientInformation(information) {
      client = information;
    },
    codeVerifier: () => made.verifier ?? '',
    saveCodeVerifier(verifier) {
      made.verifier = verifier;
    },
    saveResourceUrl(resource) {
      made.resource = resource;
    },
    tokens: () => undefined,
    saveTokens(tokens) {
      made.tokens = tokens;
    },
    redirectToAuthorization(url) {
      if (!isSecure(url)) throw new Error(`its login page is not at an https:// address: ${excerpt(url.href, 100)}`);
      return prompt.show(url.href, callback.offer);
    },
  };
  const scope = settings.scopes?.join(' ') ?? computeScopeUnion(asked, readLoginFile(endpoint.url)?.wanted_scope);
  try {
    await auth(provider, { serverUrl, scope, fetchFn });
    const answer = await callback.answer;
    const [authorizationCode, iss] = [answer.get('code'), answer.get('iss') ?? undefined];
    if (!authorizationCode) {
      // The words of an answer are shown only if it comes from the server that was asked.
      validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported: false });
      const reason = [answer.get('error'), answer.get('error_description')].filter(Boolean).join(': ');
      throw new Error(`it was denied (${excerpt(reason, 300)}).`);
    }
    await auth(provider, { serverUrl, scope, fetchFn, authorizationCode, iss });
  } finally {
    callback.close();
  }
  if (!made.tokens || !client) throw new Error('the server gave no token.');
  const login: Login = {
    ...tokensOf({ scope, ...made.tokens }),
    logged_in_at: Date.now(),
    client,
    authorization_server: discovery.authorizationServerUrl,
    metadata,
    resource: made.resource,
  };
  await changeLoginFile(endpoint.url, (file) => ({ ...file, login }));
}

/** Asks the authorization server to end the login (RFC 7009). False if it offers no way, or does not do it. */
async function revoke({ metadata, client, access_token, refresh_token }: Login): Promise<boolean> {
  const endpoint = asText(asObject(metadata).revocation_endpoint);
  if (endpoint === null) return false;
  const { client_id, client_secret = '' } = client;
  const method = selectClientAuthMethod(client, metadata?.token_endpoint_auth_methods_supported ?? []);
  const isBasic = method === 'client_secret_basic';
  const response = await oauthFetch(assertSecureTokenEndpoint(endpoint), {
    method: 'POST',
    redirect: 'error',
    headers: isBasic ? { authorization: `Basic ${btoa(`${client_id}:${client_secret}`)}` } : {},
    body: new URLSearchParams({
      token: refresh_token ?? access_token,
      ...(!isBasic && { client_id }),
      ...(method === 'client_secret_post' && { client_secret }),
    }),
  });
  await response.body?.cancel();
  return response.ok;
}

/** Deletes the tokens here, whatever the server says. */
export async function logOut(url: string): Promise<{ logged_out: boolean; revoked: boolean }> {
  let ended = null as Login | null;
  await changeLoginFile(url, (file) => {
    ended = file?.login ?? null;
    return file && { login: null };
  });
  return { logged_out: ended !== null, revoked: ended !== null && (await revoke(ended).catch(() => false)) };
}
