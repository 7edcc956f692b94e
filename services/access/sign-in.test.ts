import { afterEach, expect, test, vi } from 'vitest';
import { type Actor, LOCAL_ACTOR } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { pg } from '@/db/client';
import { changeRoles } from '@/services/people/change-roles';
import { changePassword, claimAccount } from '@/services/people/own-account';
import { createResetLink, resetPassword } from '@/services/people/reset-password';
import { useTestDatabase } from '@/testing/database';
import { actorWith, cookieOf, from, invitedPerson, PASSWORD, tokenOf } from '@/testing/people';
import { ATTEMPT_LIMITS, limitAttempts } from './limit-attempts';
import { auth } from './sessions';
import { signInWithLink, signInWithPassword } from './sign-in';
import { createSignInLink, holdSignInLink, userIdOfLink } from './sign-in-links';

useTestDatabase();
afterEach(async () => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  await pg()`delete from password_attempts`;
});

const HERE = from('192.0.2.1');
const NEW_PASSWORD = 'some other plain words';
const signIn = (email: string, password: string, headers = HERE) => signInWithPassword({ email, password }, headers);
const wrong = () => Promise.reject(new SkillgaugeError('unauthenticated', 'wrong'));

/** How many of these wrong attempts, made side by side, got as far as the password. */
async function checked(count: number, attempt: (index: number) => [email: string, headers: Headers]) {
  const attempts = Array.from({ length: count }, (_, index) => limitAttempts(...attempt(index), wrong).catch(String));
  return (await Promise.all(attempts)).filter((answer) => answer.endsWith('wrong')).length;
}

test('an email with no account is answered like a wrong password, up to and past the limit', async () => {
  const { email } = await invitedPerson('shop');
  const answers = async (who: string) => {
    await checked(ATTEMPT_LIMITS.pair - 1, () => [who, HERE]);
    return [await signIn(who, 'wrong').catch(String), await signIn(who.toUpperCase(), PASSWORD).catch(String)];
  };
  const known = await answers(email);
  expect(known).toEqual([expect.stringContaining('is wrong'), expect.stringContaining('Try again in 5 minutes')]);
  expect(await answers('nobody@example.com')).toEqual(known);

  await pg()`update password_attempts set ends_at = now()`;
  expect(await actorWith(cookieOf(await signIn(` ${email.toUpperCase()} `, PASSWORD)))).toMatchObject({
    handle: email,
  });
});

test('one stranger gets five guesses whatever they forward, and locks nobody else out', async () => {
  const forged = (index: number) => from('198.51.100.7', { 'x-forwarded-for': `203.0.113.${index}` });
  expect(await checked(45, (index) => ['a@example.com', forged(index)])).toBe(ATTEMPT_LIMITS.pair);
  expect(await checked(10, (index) => ['a@example.com', from(`2001:db8::${index + 1}`)])).toBe(ATTEMPT_LIMITS.pair);
  expect(await limitAttempts('a@example.com', HERE, async () => 'in')).toBe('in');
});

test('guesses are limited by address and by account too, and right passwords are not counted', async () => {
  for (let index = 0; index < 10; index++) await limitAttempts('a@example.com', HERE, async () => {});
  expect(await checked(60, (index) => [`${index}@example.com`, HERE])).toBe(ATTEMPT_LIMITS.address);
  expect(await checked(40, (index) => ['a@example.com', from(`203.0.113.${index}`)])).toBe(ATTEMPT_LIMITS.account);
});

test('behind a trusted proxy the client is the last address that it forwarded', async () => {
  vi.stubEnv('SKILLGAUGE_TRUSTED_PROXIES', '10.0.0.0/24, 127.0.0.1');
  const via = (peer: string, forwarded: string): [string, Headers] => [
    'a@example.com',
    from(peer, { 'x-forwarded-for': forwarded }),
  ];
  expect(await checked(8, (index) => via('::ffff:10.0.0.2', `203.0.113.${index}, 198.51.100.7`))).toBe(5);
  expect(await checked(1, () => via('10.0.0.2', '198.51.100.8'))).toBe(1);
  expect(await checked(1, () => via('198.51.100.7', '198.51.100.9'))).toBe(0);
});

test.each([
  ['on this machine', '127.0.0.1', 'http://skillgauge.example.com'],
  ['elsewhere, serving HTTPS', '::ffff:172.18.0.1', 'https://skillgauge.example.com'],
])('with no proxy listed, one visitor behind a proxy %s locks nobody out', async (_, peer, url) => {
  vi.stubEnv('SKILLGAUGE_URL', url);
  const via = (forwarded: string) => from(peer, { 'x-forwarded-for': forwarded });
  const forging = (index: number) => via(`203.0.113.${index}, 198.51.100.7:${4000 + index}`);
  expect(await checked(20, (index) => ['a@example.com', forging(index)])).toBe(ATTEMPT_LIMITS.pair);
  expect(await checked(60, (index) => [`${index}@example.com`, forging(index)])).toBe(ATTEMPT_LIMITS.address - 20);
  expect(await limitAttempts('a@example.com', via('198.51.100.8'), async () => 'in')).toBe('in');
});

test('a header that no proxy has added to does not lift the limit on guessing', async () => {
  const forged =
    (peer: string) =>
    (index: number): [string, Headers] => ['a@example.com', from(peer, { 'x-forwarded-for': `203.0.113.${index}` })];
  expect(await checked(40, forged('192.168.1.9'))).toBe(ATTEMPT_LIMITS.pair);
  expect(await checked(40, forged('127.0.0.1'))).toBe(ATTEMPT_LIMITS.pair);
  // A proxy that passes the header on untouched cannot be told from one with many visitors.
  vi.stubEnv('SKILLGAUGE_URL', 'https://skillgauge.example.com');
  expect(await checked(40, forged('10.0.0.2'))).toBe(ATTEMPT_LIMITS.proxy);
});

test.each(['::1', '10.0.0.2'])('behind a proxy at %s that names nobody, people still get in', async (peer) => {
  const [aimedAt, other] = [await invitedPerson('shop'), await invitedPerson('shop')];
  await checked(60, (index) => [`${index}@example.com`, from(peer)]);
  expect(await checked(10, () => [aimedAt.email, from(peer)])).toBe(ATTEMPT_LIMITS.pair);
  expect(await actorWith(cookieOf(await signIn(other.email, PASSWORD, from(peer))))).toEqual(other.actor);

  // Only the browser that this person has used before has a count of its own.
  await expect(signIn(aimedAt.email, PASSWORD, from(peer, { cookie: other.cookie }))).rejects.toThrow('Too many');
  const own = from(peer, { cookie: aimedAt.cookie });
  expect(await actorWith(cookieOf(await signIn(aimedAt.email, PASSWORD, own)))).toEqual(aimedAt.actor);
  expect(await checked(10, () => [aimedAt.email, own])).toBe(ATTEMPT_LIMITS.browser);
});

test('changing or resetting a password ends the other sessions, and the old password', async () => {
  const { actor, email, cookie } = await invitedPerson('shop');
  await expect(changePassword(actor, { current: 'wrong', password: NEW_PASSWORD }, HERE)).rejects.toThrow(
    'current password',
  );
  const changed = cookieOf(await changePassword(actor, { current: PASSWORD, password: NEW_PASSWORD }, HERE));
  expect([await actorWith(cookie), await actorWith(changed)]).toEqual([null, actor]);
  await expect(signIn(email, PASSWORD)).rejects.toThrow('is wrong');

  const token = tokenOf(await createResetLink(LOCAL_ACTOR, { email }));
  const reset = cookieOf(await resetPassword(token, { password: PASSWORD }));
  expect([await actorWith(changed), await actorWith(reset)]).toEqual([null, actor]);
  await expect(resetPassword(token, { password: NEW_PASSWORD })).rejects.toMatchObject({ code: 'not_found' });
});

test('a sign-in that overlaps a change of password gets no session', async () => {
  const { actor, email } = await invitedPerson('shop');
  const { api } = await auth();
  const { signInEmail } = api;
  vi.spyOn(api, 'signInEmail').mockImplementationOnce((async (call: never) => {
    const answer = await signInEmail(call);
    await changePassword(actor, { current: PASSWORD, password: NEW_PASSWORD }, HERE);
    return answer;
  }) as never);
  await expect(signIn(email, PASSWORD)).rejects.toThrow('is wrong');
  expect(await actorWith(cookieOf(await signIn(email, NEW_PASSWORD)))).toEqual(actor);
});

test('the owner sets an email and a password once, and keeps the link and the rights', async () => {
  const token = tokenOf(await createSignInLink(LOCAL_ACTOR, 'http://127.0.0.1'));
  const owner = (await actorWith(cookieOf((await signInWithLink(token)) ?? []))) as Actor;
  const given = { name: 'The owner', email: 'boss@example.com', password: PASSWORD };
  await claimAccount(owner, given);
  await expect(claimAccount(owner, given)).rejects.toMatchObject({ code: 'conflict' });
  for (const cookies of [await signIn(given.email, PASSWORD), await signInWithLink(token)]) {
    expect(await actorWith(cookieOf(cookies ?? []))).toMatchObject({ name: 'The owner', admin: true });
  }
  await expect(changeRoles(LOCAL_ACTOR, given, { admin: false })).rejects.toThrow('always a server admin');
});

test.each([
  ['SKILLGAUGE_LISTENING_HOST', '0.0.0.0', {}, 1],
  ['SKILLGAUGE_URL', 'http://skillgauge.example.com', {}, 1],
  ['SKILLGAUGE_URL', '', { 'x-forwarded-for': '198.51.100.7' }, 1],
  ['SKILLGAUGE_URL', 'http://localhost:4700', { 'x-forwarded-for': '127.0.0.1' }, 3],
])('with %s=%s and the headers %j, a link lets in %i of three at once', async (name, value, headers, count) => {
  vi.stubEnv(name, value);
  const token = tokenOf(await createSignInLink(LOCAL_ACTOR, 'http://127.0.0.1'));
  const sessions = await Promise.all([1, 2, 3].map(() => signInWithLink(token, from('127.0.0.1', headers))));
  expect(sessions.filter(Boolean)).toHaveLength(count);
});

test("a server's link lapses within a minute unless it is renewed, and after a day even so", async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const link = await holdSignInLink(LOCAL_ACTOR, 'http://127.0.0.1');
  const who = () => userIdOfLink(tokenOf(link));
  await pg()`update verifications set expires_at = expires_at - interval '1 minute'`;
  expect(await who()).toBeNull();
  vi.advanceTimersByTime(10_000);
  await expect.poll(who).toBe('owner');
  await pg()`update verifications set created_at = created_at - interval '1 day'`;
  vi.advanceTimersByTime(10_000);
  await expect.poll(who).toBeNull();
  await link.revoke();
});

test('better-auth itself refuses a sign-up', async () => {
  const body = { name: 'Stranger', email: 'stranger@example.com', password: PASSWORD };
  await expect((await auth()).api.signUpEmail({ body })).rejects.toThrow('not enabled');
});
