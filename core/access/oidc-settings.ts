import { SkillgaugeError } from '@/core/errors';
import { isLoopback } from '@/core/loopback';
import { TEAM_ROLES } from './actor';
import { nameSchema } from './fields';
import type { Membership } from './person';

export const START_PATH = '/sign-in/sso';
export const CALLBACK_PATH = `${START_PATH}/callback`;

/** In a rule, the group of everyone in the allowed domains. */
export const EVERYONE = '*';
const SERVER_ADMIN = 'server-admin';

export interface GroupRule {
  group: string;
  grant: Membership | typeof SERVER_ADMIN;
}

export interface OidcSettings {
  issuer: string;
  /** The two providers that vouch for an address in a way of their own. */
  vendor: 'entra' | 'google' | null;
  clientId: string;
  clientSecret: string;
  redirectUri: string;
  domains: string[];
  /** Only the provider's admins can set an address, so each counts as verified. */
  trustsEmail: boolean;
  rules: GroupRule[];
  /** Null if no rule names a group. */
  groupsClaim: string | null;
  /** Null leaves the choice to what the provider offers. */
  scopes: string[] | null;
}

const REQUIRED = ['ISSUER', 'CLIENT_ID', 'CLIENT_SECRET', 'DOMAINS'] as const;
const NAMES = [...REQUIRED, 'GROUPS', 'GROUPS_CLAIM', 'SCOPES', 'TRUST_EMAIL'] as const;
type Name = (typeof NAMES)[number];

const variableOf = (name: Name): string => `SKILLGAUGE_OIDC_${name}`;
export const OIDC_VARIABLES: string[] = NAMES.map(variableOf);

const ENTRA_HOST = /^(login\.microsoftonline\.(com|us)|login\.partner\.microsoftonline\.cn|sts\.windows\.net)$/;
/** These let in the accounts of any organisation, whose admins can give them any address. */
const ENTRA_ANY_TENANT = /^\/(common|organizations|consumers)(\/|$)/i;

function invalid(name: Name, problem: string): SkillgaugeError {
  return new SkillgaugeError('invalid', `${variableOf(name)} ${problem}`);
}

/** Whether the client's secret and people's tokens may travel there. */
export function isSecureUrl(address: string): boolean {
  const url = URL.parse(address);
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
}

function parseIssuer(text: string): Pick<OidcSettings, 'issuer' | 'vendor'> {
  const issuer = text.replace(/\/\.well-known\/openid-configuration$/, '');
  if (!isSecureUrl(issuer) || /[?#@]/.test(issuer)) {
    throw invalid('ISSUER', 'must be an https:// address, such as https://example.okta.com.');
  }
  const { hostname, pathname } = new URL(issuer);
  if (!ENTRA_HOST.test(hostname)) return { issuer, vendor: hostname === 'accounts.google.com' ? 'google' : null };
  if (ENTRA_ANY_TENANT.test(pathname)) {
    throw invalid('ISSUER', `must name your own tenant, as in https://${hostname}/TENANT_ID/v2.0.`);
  }
  return { issuer, vendor: 'entra' };
}

const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

function parseDomains(text: string): string[] {
  const domains = wordsOf(text).map((domain) => domain.toLowerCase().replace(/^@/, ''));
  const wrong = domains.length > 0 ? domains.find((domain) => !/^[a-z\d-]+(\.[a-z\d-]+)+$/.test(domain)) : text;
  if (wrong === undefined) return domains;
  throw invalid('DOMAINS', `must list whole domains, such as example.com,eu.example.com, and "${wrong}" is not one.`);
}

function parseTrust(text: string, vendor: OidcSettings['vendor']): boolean {
  if (!/^(on|off|)$/i.test(text)) throw invalid('TRUST_EMAIL', 'must be on or off.');
  if (text.toLowerCase() !== 'on') return false;
  if (vendor) throw invalid('TRUST_EMAIL', 'is not for Entra ID or Google, where outsiders can choose any address.');
  return true;
}

function parseRule(text: string): GroupRule {
  const [, group, grant = ''] = /^([^=]*[^=\s])\s*=\s*([^=]+)$/.exec(text) ?? [];
  if (group && grant === SERVER_ADMIN) return { group, grant };
  const [, name, named] = /^(.+):\s*(\w+)$/.exec(grant) ?? [];
  const [team, role] = [nameSchema.safeParse(name).data, TEAM_ROLES.find((known) => known === named)];
  if (group && team && role) return { group, grant: { team, role } };
  const forms = `GROUP=TEAM:ROLE or GROUP=${SERVER_ADMIN}, with commas between them`;
  throw invalid('GROUPS', `has the rule "${text}". Write ${forms}. The roles are ${TEAM_ROLES.join(', ')}.`);
}

function parseRules(text = ''): GroupRule[] {
  const lines = text.split(/[,\n]/).map((line) => line.trim());
  return lines.filter(Boolean).map(parseRule);
}

/** Null if none of the variables is set. `dashboard` is the address at which people reach this server. */
export function parseOidcSettings(
  variable: (name: string) => string | undefined,
  dashboard: () => string | undefined,
): OidcSettings | null {
  const read = (name: Name): string => variable(variableOf(name)) ?? '';
  if (!NAMES.some(read)) return null;
  const url = dashboard();
  const missing = [...REQUIRED.filter((name) => !read(name)).map(variableOf), ...(url ? [] : ['SKILLGAUGE_URL'])];
  if (missing.length > 0) {
    throw new SkillgaugeError('invalid', `Single sign-on is only partly set up. Also set ${missing.join(', ')}.`);
  }
  const { issuer, vendor } = parseIssuer(read('ISSUER'));
  const rules = parseRules(read('GROUPS'));
  const named = rules.find(({ group }) => group !== EVERYONE);
  if (named && vendor === 'google') {
    throw invalid('GROUPS', `names "${named.group}", but Google sends no groups. Use ${EVERYONE} for everyone.`);
  }
  return {
    issuer,
    vendor,
    clientId: read('CLIENT_ID'),
    clientSecret: read('CLIENT_SECRET'),
    redirectUri: url + CALLBACK_PATH,
    domains: parseDomains(read('DOMAINS')),
    trustsEmail: parseTrust(read('TRUST_EMAIL'), vendor),
    rules,
    groupsClaim: named ? read('GROUPS_CLAIM') || 'groups' : null,
    scopes: read('SCOPES') ? [...new Set(['openid', ...wordsOf(read('SCOPES'))])] : null,
  };
}
