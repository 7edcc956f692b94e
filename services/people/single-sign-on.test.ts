import { randomUUID } from 'node:crypto';
import { decodeJwt } from 'jose';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { oidcSettings } from '@/adapters/env';
import { authorizationUrl, redeemCode } from '@/adapters/identity-provider';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { describeRights } from '@/core/access/person';
import { pg } from '@/db/client';
import { REFUSALS_RECORDED } from '@/services/access/audit-sign-in';
import { authenticateKey } from '@/services/access/authenticate-key';
import { createKey, createPersonalKey, listPersonalKeys, revokePersonalKey } from '@/services/access/keys';
import { findPerson } from '@/services/access/person-rows';
import { signInWithLink, signInWithPassword } from '@/services/access/sign-in';
import { createSignInLink } from '@/services/access/sign-in-links';
import { listAudit } from '@/services/audit/list-audit';
import { useTestDatabase } from '@/testing/database';
import { type IdentityProvider, startIdentityProvider } from '@/testing/identity-provider';
import { actorWith, cookieOf, from, invitedPerson, PASSWORD, signedInPerson, tokenOf } from '@/testing/people';
import { acceptInvitation } from './accept-invitation';
import { changeRoles } from './change-roles';
import { invite } from './invitations';
import { claimAccount } from './own-account';
import { removePerson } from './remove-person';
import { createResetLink, resetPassword } from './reset-password';
import { finishSingleSignOn, startSingleSignOn } from './single-sign-on';

useTestDatabase();
let provider: IdentityProvider;
beforeAll(async () => {
  provider = await startIdentityProvider('https://skillgauge.example.com');
});
afterAll(() => provider.close());
beforeEach(() => {
  const SKILLGAUGE_OIDC_GROUPS = 'leads=shop:admin, devs=Shop:member, ops=billing:member, it=server-admin';
  for (const [name, value] of Object.entries({ ...provider.env, SKILLGAUGE_OIDC_GROUPS })) vi.stubEnv(name, value);
});
afterEach(async () => {
  provider.alter = undefined;
  vi.unstubAllEnvs();
  await pg()`delete from password_attempts`;
});

const HERE = from('192.0.2.1');

/** A new account at the provider, whose claims a test may change. */
function account(groups, claims = {}) {
  const login = randomUUID();
  const person = { login, email: `${login}@example.com`, email_verified: true, name: 'Ann', groups, ...claims };
  provider.accounts.set(login, person);
  return person;
}

async function begin({ login }, wanted = {}) {
  const { to, cookies } = await startSingleSignOn(wanted, HERE);
  return { query: Object.fromEntries((await provider.logIn(to, login)).searchParams), cookie: cookieOf(cookies) };
}

async function finish({ query, cookie }) {
  const { to, cookies } = await finishSingleSignOn(query, from('192.0.2.1', { cookie }));
  const refused = new URL(to, 'http://here').searchParams.get('refused');
  return { to, refused, cookies, cookie: cookieOf(cookies), actor: await actorWith(cookieOf(cookies)) };
}

const signOn = async (person, wanted?) => finish(await begin(person, wanted));
const rightsOf = async (person) => describeRights(await findPerson({ email: person.email }));
const lastEntry = async (action) => (await listAudit(LOCAL_ACTOR, { action })).items[0];
const inviteTo = async (team, { email }, maker = LOCAL_ACTOR) =>
  tokenOf(await invite(maker, { email, teams: [{ team, role: 'member' }] }));
const keyWorks = ({ key }) =>
  authenticateKey(key).then(
    () => true,
    () => false,
  );

test('groups give the highest of their roles, and the sign-in is recorded with no token kept', async () => {
  await signedInPerson({ roles: { shop: 'viewer' } });
  const ann = account(['devs', 'leads', 'ops', 'other']);
  const { to, actor, cookies } = await signOn(ann, { next: '/costs?team=shop' });
  expect(to).toBe('/costs?team=shop');
  expect(actor).toMatchObject({ name: 'Ann', admin: false });
  expect(actor.roles).toEqual({ shop: 'admin', billing: 'member' });
  expect(cookies.find((cookie) => cookie.includes('session_token'))).toMatch(/HttpOnly; Secure; SameSite=Lax/);
  const detail = { method: 'single sign-on', address: '192.0.2.1' };
  expect(await lastEntry('sign_in')).toMatchObject({ action: 'sign_in.accept', target: ann.email, detail });
  expect(await pg()`select from user_accounts where coalesce(id_token, access_token) is not null`).toHaveLength(0);
  for (const next of ['//example.net', 'https://example.net/', '/\\example.net', `/${'a'.repeat(5000)}`])
    expect((await signOn(ann, { next })).to).toBe('/');
});

test.each([
  ['domain', ['it'], { email: 'ann@example.net' }],
  ['unverified', ['it'], { email_verified: false }],
  ['unverified', ['it'], { email_verified: undefined }],
  ['no_group', ['other'], {}],
])('a refusal for %s leaves an audit entry, and no account', async (refused, groups, claims) => {
  const ann = account(groups, claims);
  expect(await signOn(ann)).toMatchObject({ refused, actor: null });
  expect(await findPerson({ email: ann.email })).toBeUndefined();
  expect(await lastEntry('sign_in')).toMatchObject({ action: 'sign_in.refuse', target: ann.email });
});

test("a directory's addresses, which the provider never verifies, get in once they are trusted", async () => {
  const ann = account(['devs'], { email_verified: false });
  await signOn(ann);
  expect((await lastEntry('sign_in')).detail.cause).toContain('SKILLGAUGE_OIDC_TRUST_EMAIL=on');
  vi.stubEnv('SKILLGAUGE_OIDC_TRUST_EMAIL', 'on');
  expect((await signOn(ann)).actor).toMatchObject({ handle: ann.email });
  expect((await signOn(account(['devs'], { email: undefined }))).refused).toBe('unverified');
  expect((await signOn(account(['devs'], { email: 'ann@example.net' }))).refused).toBe('domain');
});

test('with no rules, a newcomer from an allowed domain is in no team', async () => {
  vi.stubEnv('SKILLGAUGE_OIDC_GROUPS', '');
  const ann = account(['it']);
  expect([(await signOn(ann)).refused, await rightsOf(ann)]).toEqual([null, 'no team']);
});

test('a callback works once, and only in the browser and for the sign-in that it belongs to', async () => {
  const ann = account(['devs']);
  const [first, second] = [await begin(ann), await begin(ann)];
  const { code } = first.query;
  for (const wrong of [
    { ...first, cookie: '' },
    { ...first, cookie: second.cookie },
    { ...first, query: { code } },
  ])
    expect(await finish(wrong)).toMatchObject({ refused: 'expired', actor: null });
  expect((await finish({ ...first, query: { ...first.query, iss: 'https://example.net' } })).refused).toBe('failed');
  expect((await finish(first)).actor).not.toBeNull();
  expect(await finish(first)).toMatchObject({ refused: 'expired', actor: null });
  // The code of a third sign-in does not fit the second one's PKCE verifier.
  const swapped = { ...second.query, code: (await begin(ann)).query.code };
  expect(await finish({ ...second, query: swapped })).toMatchObject({ refused: 'expired', actor: null });
});

test.each([
  [{}, null],
  [{ nonce: 'another' }, 'nonce'],
  [{ aud: 'another' }, 'aud'],
  [{ aud: ['skillgauge', 'another'], azp: 'another' }, 'another client'],
  [{ iss: 'https://example.net' }, 'iss'],
  [{ exp: 1 }, 'exp'],
  [{ sub: 'another' }, 'unusable answer. sub'],
  ['a wrong signature', 'signature'],
])('an ID token with %j is refused for %s', async (change, cause) => {
  provider.alter = async ({ path, body }) => {
    if (path !== '/token') return;
    const changed = await provider.sign({ ...decodeJwt(body.id_token), ...(typeof change === 'object' && change) });
    body.id_token = typeof change === 'object' ? changed : changed.replace(/[^.]*$/, body.id_token.split('.')[2]);
  };
  const { refused } = await signOn(account(['devs']));
  expect(refused).toBe(cause && 'failed');
  if (cause) expect((await lastEntry('sign_in')).detail.cause).toContain(cause);
});

test.each([
  [null, 'header'],
  ['entra', 'body'],
])("with the vendor %s the client's secret goes in the %s", async (vendor, place) => {
  const [settings, ann] = [{ ...oidcSettings(), vendor }, account([])];
  const challenge = { codeVerifier: 'v'.repeat(43), nonce: 'n' };
  const url = await authorizationUrl(settings, { ...challenge, state: 's', anotherAccount: false });
  const callback = Object.fromEntries((await provider.logIn(url, ann.login)).searchParams);
  const places = [];
  provider.alter = ({ path, headers }) => path === '/token' && places.push(headers.authorization ? 'header' : 'body');
  expect([(await redeemCode(settings, callback, challenge)).subject, places]).toEqual([ann.login, [place]]);
});

test('a provider that is down refuses the sign-in, takes nothing away, and stops no password', async () => {
  const [ann, local] = [account(['devs']), await invitedPerson('shop')];
  await signOn(ann);
  provider.alter = (context) => context.path === '/me' && Object.assign(context, { status: 503 });
  expect([(await signOn(ann)).refused, await rightsOf(ann)]).toEqual(['unavailable', 'member of shop (by group)']);
  provider.alter = (context) => context.socket.destroy();
  expect((await startSingleSignOn({}, HERE)).to).toBe('/sign-in?refused=unavailable');
  await signInWithPassword({ email: local.email, password: PASSWORD }, HERE);
  expect(await lastEntry('sign_in')).toMatchObject({ target: local.email, detail: { method: 'password' } });
});

test('a removed group takes its role and its keys, and the last one every session', async () => {
  const ann = account(['leads', 'ops', 'it']);
  const first = await signOn(ann);
  const keys = [
    await createKey(first.actor, { team: 'shop', role: 'admin' }),
    await createKey(first.actor, { team: 'shop', role: 'viewer' }),
    await createPersonalKey(first.actor, { team: 'shop' }),
    await createPersonalKey(first.actor, { team: 'billing' }),
  ];
  ann.groups = ['ops'];
  await signOn(ann);
  expect(await actorWith(first.cookie)).toMatchObject({ admin: false });
  expect(await rightsOf(ann)).toBe('member of billing (by group)');
  expect(await Promise.all(keys.map(keyWorks))).toEqual([false, false, false, true]);
  expect(await lastEntry('role')).toMatchObject({ team: 'shop', detail: { from: 'admin', to: 'none' } });
  ann.groups = [];
  expect((await signOn(ann)).refused).toBe('no_group');
  expect([await actorWith(first.cookie), await keyWorks(keys[3]), await rightsOf(ann)]).toEqual([
    null,
    false,
    'no team',
  ]);
});

test('a role given by hand stands beside those of groups, and lowering one gives nothing that outlasts the group', async () => {
  const ann = account(['leads', 'ops']);
  await signOn(ann);
  const teams = [
    { team: 'shop', role: 'member' },
    { team: 'billing', role: 'admin' },
    { team: 'docs', role: 'viewer' },
  ];
  await changeRoles(LOCAL_ACTOR, { email: ann.email }, { teams });
  expect(await rightsOf(ann)).toBe('admin of billing, viewer of docs, member of shop (by group)');
  await signOn(ann);
  expect(await rightsOf(ann)).toBe('admin of billing, viewer of docs, admin of shop (by group)');
  ann.groups = [];
  expect([(await signOn(ann)).refused, await rightsOf(ann)]).toEqual([null, 'admin of billing, viewer of docs']);
});

test('someone who stays away loses their session after 12 hours, and their keys pause after 30 days', async () => {
  const ann = account(['leads']);
  const [{ actor, cookie }, local] = [await signOn(ann), await invitedPerson('shop')];
  const keys = [
    await createPersonalKey(actor, { team: 'shop' }),
    await createKey(actor, { team: 'shop', role: 'viewer' }),
    await createKey(actor, { team: 'shop', role: 'ingest' }),
    await createPersonalKey(local.actor, { team: 'shop' }),
  ];
  await pg()`update user_sessions set created_at = now() - interval '13 hours'`;
  await pg()`update users set signed_in_at = now() - interval '31 days'`;
  expect([await actorWith(cookie), await actorWith(local.cookie)]).toEqual([null, local.actor]);
  expect(await Promise.all(keys.map(keyWorks))).toEqual([false, false, true, true]);
  await signOn(ann);
  expect(await Promise.all(keys.map(keyWorks))).toEqual([true, true, true, true]);
  vi.stubEnv('SKILLGAUGE_PASSWORDS', 'off');
  expect(await actorWith(local.cookie)).toBeNull();
  // As in a gateway that is given none of the provider's settings.
  vi.stubEnv('SKILLGAUGE_OIDC_CLIENT_SECRET', '');
  expect(await Promise.all(keys.map(keyWorks))).toEqual([true, true, true, false]);
});

test('an account is linked only on a verified address, which ends its password and sessions', async () => {
  const { email, cookie, actor } = await invitedPerson('docs');
  const reset = tokenOf(await createResetLink(LOCAL_ACTOR, { email }));
  const ann = account(['devs'], { email, email_verified: false });
  expect([(await signOn(ann)).refused, await actorWith(cookie)]).toEqual(['unverified', actor]);
  ann.email_verified = true;
  expect((await signOn(ann)).actor).toMatchObject({
    user_id: actor.user_id,
    roles: { docs: 'member', shop: 'member' },
  });
  expect(await actorWith(cookie)).toBeNull();
  await expect(signInWithPassword({ email, password: PASSWORD }, HERE)).rejects.toThrow('is wrong');
  await expect(resetPassword(reset, { password: PASSWORD })).rejects.toThrow('has been used');
  await expect(createResetLink(LOCAL_ACTOR, { email })).rejects.toThrow('uses single sign-on');

  expect((await signOn(account(['devs'], { email }))).refused).toBe('taken');
  ann.email = 'renamed@example.com';
  expect((await signOn(ann)).actor).toMatchObject({ user_id: actor.user_id, handle: ann.email });
  ann.email = (await invitedPerson('docs')).email;
  expect((await signOn(ann)).refused).toBe('taken');
});

test('a removed person stays out under any address, until an admin of all their teams invites them', async () => {
  const ann = account(['ops']);
  await signOn(ann);
  await removePerson(LOCAL_ACTOR, { email: ann.email });
  expect((await signOn(ann)).refused).toBe('removed');
  ann.email = 'back@example.com';
  const { actor: teamAdmin } = await signedInPerson({ roles: { docs: 'admin' } });
  expect((await signOn(ann, { invitation: await inviteTo('docs', ann, teamAdmin) })).refused).toBe('removed');
  const invitation = await inviteTo('docs', ann);
  expect((await signOn(account(['ops']), { invitation })).refused).toBe('invitation');
  await signOn(ann, { invitation });
  expect([(await signOn(ann)).refused, await rightsOf(ann)]).toEqual([
    null,
    'member of billing (by group), member of docs',
  ]);
});

test("one team's invitation, accepted with a password, gives a removed person no other team back", async () => {
  const ann = account(['ops']);
  await signOn(ann);
  await removePerson(LOCAL_ACTOR, { email: ann.email });
  const { actor: teamAdmin } = await signedInPerson({ roles: { shop: 'admin' } });
  await acceptInvitation(await inviteTo('shop', ann, teamAdmin), { name: 'Ann', password: PASSWORD }, HERE);
  expect((await signOn(ann)).refused).toBe('removed');
  ann.groups = ['devs'];
  expect((await signOn(ann)).actor.roles).toEqual({ shop: 'member' });
});

test('with passwords off, no invitation or reset makes one, and the owner still gets in', async () => {
  const [{ email }, ann] = [await invitedPerson('shop'), account([])];
  const [reset, invitation] = [tokenOf(await createResetLink(LOCAL_ACTOR, { email })), await inviteTo('shop', ann)];
  vi.stubEnv('SKILLGAUGE_PASSWORDS', 'off');
  const link = tokenOf(await createSignInLink(LOCAL_ACTOR, 'https://skillgauge.example.com'));
  const owner = await actorWith(cookieOf(await signInWithLink(link)));
  expect(await lastEntry('sign_in')).toMatchObject({ target: 'owner', detail: { method: 'link' } });
  const key = await createKey(owner, { team: 'shop', role: 'viewer' });
  await pg()`update users set signed_in_at = now() - interval '31 days'`;
  expect(await keyWorks(key)).toBe(true);
  const given = { name: 'Ann', email: ann.email, password: PASSWORD };
  for (const attempt of [
    () => signInWithPassword({ email, password: PASSWORD }, HERE),
    () => resetPassword(reset, given),
    () => createResetLink(owner, { email }),
    () => acceptInvitation(invitation, given, HERE),
    () => claimAccount(owner, given),
  ])
    await expect(attempt()).rejects.toThrow('This server uses single sign-on');
  await expect(inviteTo('shop', { email: 'ann@example.net' })).rejects.toThrow('could not sign in');
  expect((await signOn(ann, { invitation })).actor.roles).toEqual({ shop: 'member' });
});

test('a visitor cannot flood the audit log, nor keep the refusal of a known person out of it', async () => {
  const count = async () => (await pg()`select from audit_entries where action = 'sign_in.refuse'`).length;
  const before = await count();
  for (let sent = 0; sent < REFUSALS_RECORDED.source + 5; sent++) await finish({ query: {}, cookie: '' });
  await signOn(account([]));
  expect((await count()) - before).toBe(REFUSALS_RECORDED.source + 1);
});

test('a personal key only adds to a team that its person may add to, and is theirs alone to list and revoke', async () => {
  const [{ actor, email }, other] = [
    await signedInPerson({ roles: { shop: 'admin', docs: 'viewer' } }),
    await signedInPerson(),
  ];
  const made = await createPersonalKey(actor, { team: 'shop', role: 'admin', user: other.email });
  const key = await authenticateKey(made.key);
  expect(key).toMatchObject({ admin: false, roles: { shop: 'ingest' }, person: email });
  for (const [maker, team] of [
    [actor, 'docs'],
    [actor, 'new'],
    [key, 'shop'],
  ])
    await expect(createPersonalKey(maker, { team })).rejects.toMatchObject({ code: 'forbidden' });
  expect([await listPersonalKeys(other.actor), await listPersonalKeys(actor)]).toMatchObject([[], [{ id: made.id }]]);
  await expect(revokePersonalKey(other.actor, made.id)).rejects.toMatchObject({ code: 'not_found' });
  await revokePersonalKey(actor, made.id);
  expect(await keyWorks(made)).toBe(false);
});
