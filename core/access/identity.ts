import { asObject } from '@/core/json';
import { emailSchema, nameSchema } from './fields';
import { EVERYONE, type GroupRule, type OidcSettings } from './oidc-settings';
import type { Rights } from './person';

export type Claims = Record<string, unknown>;

/** What an identity provider says of someone who has signed in there. */
export interface Identity {
  /** Stays the same when the address changes, and is never given to anybody else. */
  subject: string;
  email: string | null;
  verified: boolean;
  name: string | null;
  /** Null where the provider has left them out for being too many. */
  groups: string[] | null;
}

/** Some providers send the word, and Entra ID has also sent a digit. */
const isTrue = (claim: unknown): boolean => ['true', '1'].includes(String(claim).toLowerCase());

/**
 * Entra ID has no `email_verified`, and its `email` is free text unless `xms_edov` vouches for it. The sign-in name of a
 * tenant's own member is always in a domain that the tenant has verified. `idp` marks a guest.
 */
function entraAddress({ email, xms_edov, preferred_username, idp, iss }: Claims): [unknown, boolean] {
  if (email && isTrue(xms_edov)) return [email, true];
  const isGuest = idp !== undefined && idp !== iss;
  return isGuest || !preferred_username ? [email, false] : [preferred_username, true];
}

function addressOf(claims: Claims, { vendor, trustsEmail }: OidcSettings): [unknown, boolean] {
  // Okta and Keycloak never mark an address as verified if it came from the company's directory.
  if (trustsEmail) return [claims.email, true];
  if (vendor === 'entra') return entraAddress(claims);
  // A private Google account can be opened with a work address, and outlasts the job. Only a managed one has `hd`.
  return [claims.email, isTrue(claims.email_verified) && (vendor !== 'google' || Boolean(claims.hd))];
}

/** A name with dots may also be a path, as Keycloak's `realm_access.roles` is. */
function claimAt(claims: Claims, name: string): unknown {
  return claims[name] ?? name.split('.').reduce<unknown>((value, key) => asObject(value)[key], claims);
}

function groupsOf(claims: Claims, { groupsClaim }: OidcSettings): string[] | null {
  if (groupsClaim === null) return [];
  const groups = claimAt(claims, groupsClaim);
  if (groups !== undefined) return [groups].flat().filter((group) => typeof group === 'string');
  // Past 200 groups, Entra ID sends a pointer to them instead.
  return asObject(claims._claim_names)[groupsClaim] ? null : [];
}

/** Okta and others keep some claims out of the ID token. Entra ID's UserInfo has none that its token lacks. */
export function needsUserInfo(token: Claims, { vendor, groupsClaim }: OidcSettings): boolean {
  const wanted = ['email', 'email_verified', ...(groupsClaim === null ? [] : [groupsClaim])];
  return vendor !== 'entra' && wanted.some((name) => claimAt(token, name) === undefined);
}

/** From the claims of a checked ID token, and those that UserInfo gave for the same subject. */
export function identityOf(token: Claims, userInfo: Claims, settings: OidcSettings): Identity {
  // Whether an address is verified counts only from the source that names that address.
  const isSameAddress = String(token.email ?? userInfo.email).toLowerCase() === String(userInfo.email).toLowerCase();
  const claims: Claims = { ...userInfo, email_verified: isSameAddress && userInfo.email_verified, ...token };
  const [address, verified] = addressOf(claims, settings);
  return {
    // Entra ID's `sub` changes with the app registration.
    subject: String((settings.vendor === 'entra' && token.oid) || token.sub),
    email: emailSchema.safeParse(address).data ?? null,
    verified,
    name: nameSchema.safeParse(claims.name).data ?? null,
    groups: groupsOf(claims, settings),
  };
}

export function isInDomains(email: string, { domains }: OidcSettings): boolean {
  return domains.includes(email.slice(email.lastIndexOf('@') + 1));
}

/** Keycloak sends a group's path, with a slash in front. Only an id ignores case: two names may differ in nothing else. */
function plainGroup(group: string): string {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(group) ? group.toLowerCase() : group.replace(/^\//, '');
}

/** What the rules give a member of these groups. A team is listed once for each rule that names it. */
export function rightsOfGroups(groups: string[], rules: GroupRule[]): Rights {
  const held = new Set(groups.map(plainGroup));
  const grants = rules.flatMap(({ group, grant }) => (group === EVERYONE || held.has(plainGroup(group)) ? grant : []));
  return { admin: grants.includes('server-admin'), teams: grants.filter((grant) => grant !== 'server-admin') };
}
