import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SignJWT } from 'jose';
import Provider, { type KoaContextWithOIDC } from 'oidc-provider';
import type { Claims } from '@/core/access/identity';

export interface IdentityProvider {
  /** The variables that point a Skillgauge at it, for addresses at example.com. */
  env: Record<string, string>;
  /** The claims of each login name. A change shows at the next sign-in. */
  accounts: Map<string, Claims>;
  /** Runs after each answer is made, and may spoil it. */
  alter?: (context: KoaContextWithOIDC) => unknown;
  /** Signs an ID token with the provider's own key. */
  sign(claims: Claims): Promise<string>;
  /** Does what a browser would from the authorization URL on, and resolves with the callback's URL. */
  logIn(url: string, login: string): Promise<URL>;
  close(): void;
}

const CLIENT = { client_id: 'skillgauge', client_secret: 'a dummy+secret/~%' };
const LOGIN_PAGE = `<!doctype html><title>Provider</title><form method="post">
  <label>Login <input name="login"></label><button>Log in</button><button name="cancel" value="1">Cancel</button></form>`;

async function interact(provider: Provider, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method === 'GET') return void response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
  const form = new URLSearchParams(await text(request));
  const result = form.has('cancel') ? { error: 'access_denied' } : { login: { accountId: String(form.get('login')) } };
  await provider.interactionFinished(request, response, result);
}

async function logIn(url: string, login: string): Promise<URL> {
  const cookies: string[] = [];
  let at = new URL(url);
  for (const { origin } = at; at.origin === origin; ) {
    const form = at.pathname.startsWith('/interaction/') && { method: 'POST', body: new URLSearchParams({ login }) };
    const response = await fetch(at, { ...form, headers: { cookie: cookies.join('; ') }, redirect: 'manual' });
    cookies.unshift(...response.headers.getSetCookie().map((cookie) => cookie.replace(/;.*/, '')));
    const location = response.headers.get('location');
    if (!location) throw new Error(await response.text());
    at = new URL(location, at);
  }
  return at;
}

/**
 * A real OpenID provider on loopback, which insists on PKCE and takes any login name without a password. As Okta does,
 * it keeps the address and the groups out of the ID token, and gives groups only for their scope.
 */
export async function startIdentityProvider(dashboard: string): Promise<IdentityProvider> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  // Another name than the dashboard's, so that a browser takes it for another site.
  const issuer = `http://localhost:${(server.address() as AddressInfo).port}`;
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const accounts = new Map<string, Claims>();
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${dashboard}/sign-in/sso/callback`] }],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['dummy'] },
    claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...accounts.get(sub), sub }) }),
    // A company's provider asks for no consent to its own applications.
    async loadExistingGrant({ oidc }) {
      const grant = new oidc.provider.Grant({ clientId: CLIENT.client_id, accountId: oidc.session?.accountId });
      grant.addOIDCScope(String(oidc.params?.scope));
      await grant.save();
      return grant;
    },
  });
  const running: IdentityProvider = {
    env: {
      SKILLGAUGE_URL: dashboard,
      SKILLGAUGE_OIDC_ISSUER: issuer,
      SKILLGAUGE_OIDC_CLIENT_ID: CLIENT.client_id,
      SKILLGAUGE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      SKILLGAUGE_OIDC_DOMAINS: 'example.com',
    },
    accounts,
    logIn,
    sign: (claims) => new SignJWT(claims).setProtectedHeader({ alg: 'RS256' }).sign(privateKey),
    close: () => server.close().closeAllConnections(),
  };
  provider.use(async (context, next) => {
    await next();
    await running.alter?.(context as KoaContextWithOIDC);
  });
  const answer = provider.callback();
  server.on('request', (request, response) =>
    request.url?.startsWith('/interaction/') ? interact(provider, request, response) : answer(request, response),
  );
  return running;
}
