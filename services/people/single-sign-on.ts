import { oidcSettings } from '@/adapters/env';
import { authorizationUrl, redeemCode } from '@/adapters/identity-provider';
import { log } from '@/adapters/log';
import type { Identity } from '@/core/access/identity';
import type { OidcSettings } from '@/core/access/oidc-settings';
import { ProviderRefusal, REFUSALS, type Refusal } from '@/core/access/refusals';
import { returnPath } from '@/core/access/return-path';
import { newToken } from '@/core/access/token';
import { auditRefusal, auditSignIn } from '@/services/access/audit-sign-in';
import {
  type PendingSignIn,
  type SessionCookies,
  savePendingSignIn,
  startSession,
  takePendingSignIn,
} from '@/services/access/sessions';
import { admitPerson } from './admit-person';

/** Where the browser goes next, and with which `Set-Cookie` values. */
export interface Redirect {
  to: string;
  cookies: SessionCookies;
}

const METHOD = 'single sign-on';
const NOT_SET_UP: Redirect = { to: '/sign-in', cookies: [] };
/** Both travel in a cookie, which a browser drops past 4 kB. */
const LONGEST = { next: 1200, invitation: 100 };

async function refuse(
  refusal: Refusal,
  headers: Headers,
  { next = '/', identity, cause }: { next?: string; identity?: Identity; cause?: string },
): Promise<string> {
  const who = { email: identity?.email, subject: identity?.subject };
  await auditRefusal({ method: METHOD, reason: REFUSALS[refusal].reason, cause, ...who }, headers);
  return `/sign-in?${new URLSearchParams({ refused: refusal, ...(next !== '/' && { next }) })}`;
}

function refuseForProvider(error: unknown, headers: Headers, next: string): Promise<string> {
  if (!(error instanceof ProviderRefusal)) throw error;
  const { refusal, message: cause } = error;
  if (refusal === 'unavailable' || refusal === 'failed') log.warn('Single sign-on failed.', { cause });
  return refuse(refusal, headers, { next, cause });
}

/** For the server's admins, where the fault may lie with the settings and not with the person. */
function causeOf(refusal: Refusal, { email, groups }: Identity, { vendor }: OidcSettings): string | undefined {
  if (refusal === 'no_group') return `The provider sent ${groups?.join(', ') || 'no groups'}.`;
  if (refusal !== 'unverified') return undefined;
  if (email === null) return 'The provider sent no usable address.';
  return vendor ? undefined : "If only the provider's admins can set addresses, set SKILLGAUGE_OIDC_TRUST_EMAIL=on.";
}

interface SignOnRequest {
  next?: string;
  /** The token of an invitation that is to be accepted on the way. */
  invitation?: string;
  anotherAccount?: boolean;
}

/** Sends the browser to the identity provider. */
export async function startSingleSignOn(wanted: SignOnRequest, headers: Headers): Promise<Redirect> {
  const settings = oidcSettings();
  if (!settings) return NOT_SET_UP;
  const path = returnPath(wanted.next);
  const pending: PendingSignIn = {
    next: path.length > LONGEST.next ? '/' : path,
    invitation: wanted.invitation?.slice(0, LONGEST.invitation),
    codeVerifier: newToken() + newToken(),
    nonce: newToken(),
  };
  const { state, cookies } = await savePendingSignIn(pending);
  const { codeVerifier, nonce } = pending;
  const request = { state, codeVerifier, nonce, anotherAccount: wanted.anotherAccount ?? false };
  try {
    return { to: await authorizationUrl(settings, request), cookies };
  } catch (error) {
    return { to: await refuseForProvider(error, headers, pending.next), cookies: [] };
  }
}

/** Takes the browser back from the identity provider. `callback` is the query that it came with. */
export async function finishSingleSignOn(callback: Record<string, string>, headers: Headers): Promise<Redirect> {
  const settings = oidcSettings();
  if (!settings) return NOT_SET_UP;
  const { pending, cookies } = await takePendingSignIn(callback.state, headers);
  if (!pending) return { to: await refuse('expired', headers, {}), cookies };
  const { next, invitation } = pending;
  let identity: Identity;
  try {
    identity = await redeemCode(settings, callback, pending);
  } catch (error) {
    return { to: await refuseForProvider(error, headers, next), cookies };
  }
  const admitted = await admitPerson(identity, settings, invitation);
  if (typeof admitted === 'string') {
    const cause = causeOf(admitted, identity, settings);
    return { to: await refuse(admitted, headers, { next, identity, cause }), cookies };
  }
  await auditSignIn(admitted, METHOD, headers);
  return { to: next, cookies: [...cookies, ...(await startSession(admitted.id))] };
}
