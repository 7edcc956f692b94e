import { expect, test } from 'vitest';
import { identityOf, isInDomains, needsUserInfo, rightsOfGroups } from './identity';
import { parseOidcSettings } from './oidc-settings';
import { sendLogsCommands } from './personal-key';

const ENTRA = 'https://login.microsoftonline.com/0a1b2c3d-0000-4000-8000-000000000000/v2.0';
const GOOGLE = 'https://accounts.google.com';
const email = 'ann@example.com';

function settings(given = {}, url = 'https://skillgauge.example.com') {
  const all = {
    ISSUER: 'https://id.example.com',
    CLIENT_ID: 'id',
    CLIENT_SECRET: 's',
    DOMAINS: 'example.com',
    ...given,
  };
  return parseOidcSettings(
    (name) => all[name.replace('SKILLGAUGE_OIDC_', '')],
    () => url,
  );
}

test.each([
  [
    { CLIENT_SECRET: undefined, DOMAINS: undefined },
    'Also set SKILLGAUGE_OIDC_CLIENT_SECRET, SKILLGAUGE_OIDC_DOMAINS.',
  ],
  [{ ISSUER: 'http://id.example.com' }, 'ISSUER must be an https://'],
  [{ ISSUER: 'https://login.microsoftonline.com/common/v2.0' }, 'must name your own tenant'],
  [{ ISSUER: GOOGLE, GROUPS: 'eng=shop:member' }, 'Google sends no groups'],
  [{ DOMAINS: '*.example.com' }, '"*.example.com" is not one'],
  [{ TRUST_EMAIL: 'yes' }, 'must be on or off'],
  [{ ISSUER: ENTRA, TRUST_EMAIL: 'on' }, 'not for Entra ID or Google'],
  [{ DOMAINS: ',' }, 'must list whole domains'],
  [{ GROUPS: 'eng=shop:membr,ops=shop:admin' }, 'has the rule "eng=shop:membr"'],
  [{ GROUPS: 'eng=shop:member ops=shop:admin' }, 'with commas between them'],
  [{ GROUPS: 'eng=admin' }, 'has the rule "eng=admin"'],
])('settings %j are refused', (given, message) => {
  expect(() => settings(given)).toThrow(message);
});

test('single sign-on is off with no variable, and needs the public address with any', () => {
  expect(
    parseOidcSettings(
      () => undefined,
      () => undefined,
    ),
  ).toBeNull();
  expect(() => settings({}, '')).toThrow('Also set SKILLGAUGE_URL.');
});

test('a domain is matched whole', () => {
  const allowed = settings({ DOMAINS: '@Example.com, example.org' });
  const addresses = [email, 'a@example.org', 'a@eu.example.com', 'a@notexample.com', 'a@example.com.example.net'];
  expect(addresses.filter((address) => isInDomains(address, allowed))).toEqual([email, 'a@example.org']);
});

test('rules match names, paths and ids, and everyone', () => {
  const id = '5B3F0C1E-AAAA-4BBB-8CCC-0123456789AB';
  const { rules } = settings({
    GROUPS: `Shop Devs = web: shop:member,\r\n eng/ops=ops:admin, ${id}=server-admin, *=all:viewer,`,
  });
  const all = { team: 'all', role: 'viewer' };
  expect(rightsOfGroups(['shop devs', 'ops', '/other/eng/ops'], rules)).toEqual({ admin: false, teams: [all] });
  expect(rightsOfGroups(['Shop Devs', '/eng/ops', id.toLowerCase()], rules)).toEqual({
    admin: true,
    teams: [{ team: 'web: shop', role: 'member' }, { team: 'ops', role: 'admin' }, all],
  });
});

test.each([
  ['any', { email: 'Ann@Example.com', email_verified: 'true' }, {}, email],
  ['any', { email, email_verified: 'false' }, {}, null],
  ['any', { email }, {}, null],
  ['any', { email: '\u212Aim@example.com', email_verified: true }, {}, null],
  ['any', { email, xms_edov: true, preferred_username: email }, {}, null],
  ['any', { email }, { email, email_verified: true }, email],
  ['any', { email }, { email: 'other@example.com', email_verified: true }, null],
  ['any', { email, email_verified: false }, { email, email_verified: true }, null],
  [GOOGLE, { email, email_verified: true, hd: 'example.com' }, {}, email],
  [GOOGLE, { email, email_verified: true }, {}, null],
  [ENTRA, { email, xms_edov: true, preferred_username: 'a123@example.com' }, {}, email],
  [ENTRA, { email: 'boss@example.com', preferred_username: email }, {}, email],
  [ENTRA, { email, preferred_username: email, idp: 'live.com' }, {}, null],
  [ENTRA, { email, xms_edov: false }, {}, null],
])('with the issuer %s, the token %j and UserInfo %j vouch for %s', (issuer, token, userInfo, vouched) => {
  const identity = identityOf({ sub: 's', ...token }, userInfo, settings(issuer === 'any' ? {} : { ISSUER: issuer }));
  expect(identity.verified ? identity.email : null).toBe(vouched);
});

test('groups are read as each provider sends them, and too many are not taken for none', () => {
  const groupsOf = (token, more = {}) => identityOf(token, {}, settings({ GROUPS: 'a=b:member', ...more })).groups;
  expect([groupsOf({ groups: 'a' }), groupsOf({ groups: ['a', 1] }), groupsOf({})]).toEqual([['a'], ['a'], []]);
  expect(groupsOf({ realm_access: { roles: ['a'] } }, { GROUPS_CLAIM: 'realm_access.roles' })).toEqual(['a']);
  const overage = { _claim_names: { groups: 'src1' } };
  expect([groupsOf(overage), groupsOf(overage, { GROUPS: '*=b:member' })]).toEqual([null, []]);
});

test('Entra ID is known by `oid`, and UserInfo is asked only for what a token lacks', () => {
  expect(identityOf({ sub: 's', oid: 'o' }, {}, settings({ ISSUER: ENTRA })).subject).toBe('o');
  const whole = { email, email_verified: true };
  const withGroups = settings({ GROUPS: 'a=b:member' });
  expect([needsUserInfo(whole, settings()), needsUserInfo(whole, withGroups)]).toEqual([false, true]);
  expect(needsUserInfo({}, settings({ ISSUER: ENTRA }))).toBe(false);
});

test('the command to copy quotes an address that a shell would misread', () => {
  expect(sendLogsCommands('sgk_1', 'http://[::1]:4700').posix).toMatch(/ --server 'http:\/\/\[::1\]:4700'$/);
});
