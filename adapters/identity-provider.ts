// better-auth writes the requests. Its own plugin would also send them, but with no time limit and not through the
// company's proxy.
import { authorizationCodeRequest, createAuthorizationURL } from 'better-auth/oauth2';
import { createLocalJWKSet, jwtVerify } from 'jose';
import { z } from 'zod';
import { type Claims, type Identity, identityOf, needsUserInfo } from '@/core/access/identity';
import { isSecureUrl, type OidcSettings } from '@/core/access/oidc-settings';
import { ProviderRefusal } from '@/core/access/refusals';
import { messageOf } from '@/core/errors';
import { asObject } from '@/core/json';
import { outboundFetch } from './outbound';

const ANSWER_MS = 10_000;
const CLOCK_TOLERANCE_SECONDS = 60;

const endpoint = z.string().refine(isSecureUrl, 'is not an https:// address');
const metadataSchema = z.object({
  issuer: z.string(),
  authorization_endpoint: endpoint,
  token_endpoint: endpoint,
  jwks_uri: endpoint,
  userinfo_endpoint: endpoint.optional(),
  scopes_supported: z.array(z.string()).default([]),
  token_endpoint_auth_methods_supported: z.array(z.string()).default(['client_secret_basic']),
});
const tokensSchema = z.object({ id_token: z.string(), access_token: z.string() });
const keysSchema = z.object({ keys: z.array(z.looseObject({ kty: z.string() })) });

export type ProviderMetadata = z.infer<typeof metadataSchema>;

/** The random values that tie the provider's answer to one sign-in. */
export interface Challenge {
  codeVerifier: string;
  nonce: string;
}

/** An OAuth error, from an endpoint's body or the callback's query. */
export function refusalOfError(
  { error, error_description }: Claims,
  otherwise = 'No code came back.',
): ProviderRefusal {
  const refusal = error === 'access_denied' ? 'denied' : error === 'invalid_grant' ? 'expired' : 'failed';
  return new ProviderRefusal(refusal, [error, error_description].filter(Boolean).join(': ') || otherwise);
}

async function ask<Answer>(url: string, schema: z.ZodType<Answer>, init?: RequestInit): Promise<Answer> {
  const signal = AbortSignal.timeout(ANSWER_MS);
  const response = await outboundFetch(url, { ...init, signal, redirect: 'manual' }).catch((error: Error) => {
    throw new ProviderRefusal('unavailable', `${url} did not answer: ${messageOf(error.cause ?? error)}`);
  });
  const body: unknown = await response.json().catch(() => null);
  const status = `${url} answered with HTTP ${response.status}.`;
  if (response.status >= 500 || response.status === 429) throw new ProviderRefusal('unavailable', status);
  if (!response.ok) throw refusalOfError(asObject(body), status);
  const { data, error } = schema.safeParse(body);
  if (!error) return data;
  const [{ path = [], message = '' } = {}] = error.issues;
  throw new ProviderRefusal('failed', `${url} gave an unusable answer. ${path.join('.') || 'JSON'}: ${message}`);
}

const unslashed = (issuer: string): string => issuer.replace(/\/$/, '');

/** Asked anew for each sign-in, so that nobody is sent to a provider that is down, and its new keys hold at once. */
export async function discover({ issuer }: OidcSettings): Promise<ProviderMetadata> {
  const metadata = await ask(`${unslashed(issuer)}/.well-known/openid-configuration`, metadataSchema);
  if (unslashed(metadata.issuer) === unslashed(issuer)) return metadata;
  throw new ProviderRefusal(
    'failed',
    `SKILLGAUGE_OIDC_ISSUER is ${issuer}, but the provider calls itself ${metadata.issuer}.`,
  );
}

/** Some providers send groups only for the scope of that name, and the others refuse a scope that they do not know. */
function scopesFor({ scopes, groupsClaim }: OidcSettings, { scopes_supported }: ProviderMetadata): string[] {
  const forGroups = groupsClaim !== null && scopes_supported.includes('groups') ? ['groups'] : [];
  return scopes ?? ['openid', 'email', 'profile', ...forGroups];
}

export async function authorizationUrl(
  settings: OidcSettings,
  { anotherAccount, ...challenge }: Challenge & { state: string; anotherAccount: boolean },
): Promise<string> {
  const metadata = await discover(settings);
  const url = await createAuthorizationURL({
    id: 'oidc',
    options: { clientId: settings.clientId },
    authorizationEndpoint: metadata.authorization_endpoint,
    redirectURI: settings.redirectUri,
    scopes: scopesFor(settings, metadata),
    ...challenge,
    // Every provider knows `login`, but Google. It and Entra ID have a list of accounts to choose from.
    prompt: anotherAccount ? (settings.vendor ? 'select_account' : 'login') : undefined,
    hd: settings.vendor === 'google' ? '*' : undefined,
  });
  return url.href;
}

async function checkIdToken(
  { clientId, vendor }: OidcSettings,
  { issuer, jwks_uri }: ProviderMetadata,
  token: string,
  nonce: string,
): Promise<Claims> {
  const jwks = createLocalJWKSet(await ask(jwks_uri, keysSchema));
  const invalid = (why: string): Error => new ProviderRefusal('failed', `The ID token is not valid: ${why}`);
  const { payload } = await jwtVerify(token, jwks, {
    issuer: vendor === 'google' ? [issuer, new URL(issuer).host] : issuer,
    audience: clientId,
    requiredClaims: ['sub', 'exp', 'iat'],
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  }).catch((error: unknown) => {
    throw invalid(messageOf(error));
  });
  if (payload.nonce !== nonce) throw invalid('its nonce is that of another sign-in');
  if ((payload.azp ?? clientId) !== clientId) throw invalid('it was issued to another client');
  return payload;
}

/**
 * Basic is the standard's default, and Okta's. Entra ID and Google offer it too, but document the body and are reported
 * not to undo Basic's percent-encoding, which changes the `~` in Entra ID's secrets.
 */
function authenticationFor({ vendor }: OidcSettings, metadata: ProviderMetadata): 'basic' | 'post' {
  return !vendor && metadata.token_endpoint_auth_methods_supported.includes('client_secret_basic') ? 'basic' : 'post';
}

/** Trades the callback's code for the identity of whoever signed in. No token is kept. */
export async function redeemCode(
  settings: OidcSettings,
  callback: Record<string, string>,
  { codeVerifier, nonce }: Challenge,
): Promise<Identity> {
  if (!callback.code) throw refusalOfError(callback);
  const metadata = await discover(settings);
  if (callback.iss !== undefined && callback.iss !== metadata.issuer) {
    throw new ProviderRefusal('failed', 'The callback names another issuer.');
  }
  const request = await authorizationCodeRequest({
    code: callback.code,
    codeVerifier,
    redirectURI: settings.redirectUri,
    options: { clientId: settings.clientId, clientSecret: settings.clientSecret },
    authentication: authenticationFor(settings, metadata),
  });
  const tokens = await ask(metadata.token_endpoint, tokensSchema, { method: 'POST', ...request });
  const claims = await checkIdToken(settings, metadata, tokens.id_token, nonce);
  if (!metadata.userinfo_endpoint || !needsUserInfo(claims, settings)) return identityOf(claims, {}, settings);
  const ofSameSubject = z.looseObject({ sub: z.literal(String(claims.sub)) });
  const headers = { authorization: `Bearer ${tokens.access_token}` };
  return identityOf(claims, await ask(metadata.userinfo_endpoint, ofSameSubject, { headers }), settings);
}
