import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { useTestDatabase } from '@/testing/database';
import { actorWith, cookieOf, from, invitedPerson, PASSWORD, signedInPerson, tokenOf } from '@/testing/people';
import { acceptInvitation, readInvitation } from './accept-invitation';
import { changeRoles } from './change-roles';
import { invite, listInvitations, revokeInvitations } from './invitations';
import { removePerson } from './remove-person';
import { readResetLink } from './reset-password';

useTestDatabase();

const shop = [{ team: 'shop', role: 'viewer' as const }];
const accept = (link: { url: string }, password = PASSWORD) =>
  acceptInvitation(tokenOf(link), { name: ' Newcomer ', password }, from('192.0.2.1'));
const expectDead = (link: { url: string }) =>
  expect(readInvitation(tokenOf(link))).rejects.toMatchObject({ code: 'not_found' });

test('an invitation makes one account with its roles, however many use it at once', async () => {
  const link = await invite(LOCAL_ACTOR, {
    email: ' New@Example.com ',
    teams: [...shop, { team: 'web', role: 'admin' }],
  });
  expect(JSON.stringify(await pg()`select * from account_links`)).not.toContain(tokenOf(link));
  await expect(readResetLink(tokenOf(link))).rejects.toMatchObject({ code: 'not_found' });
  await expect(accept(link, 'short')).rejects.toThrow('at least 12 characters');

  const results = await Promise.allSettled([accept(link), accept(link)]);
  const sessions = results.flatMap((result) => (result.status === 'fulfilled' ? cookieOf(result.value) : []));
  expect(await Promise.all(sessions.map(actorWith))).toMatchObject([
    { name: 'Newcomer', handle: 'new@example.com', admin: false, team: 'web', roles: { shop: 'viewer', web: 'admin' } },
  ]);
  await expectDead(link);
});

test('a link ends when it expires, is revoked or is made again', async () => {
  const inviteOne = () => invite(LOCAL_ACTOR, { email: 'late@example.com', teams: shop });
  const [first, second] = [await inviteOne(), await inviteOne()];
  await expectDead(first);
  expect(await revokeInvitations(LOCAL_ACTOR, 'Late@example.com')).toMatchObject([{ id: second.id }]);
  await expectDead(second);
  const third = await inviteOne();
  await pg()`update account_links set expires_at = now() - interval '1 second'`;
  await expectDead(third);
  expect(await listInvitations(LOCAL_ACTOR)).toEqual([]);
});

test('a link ends with the rights of whoever made it', async () => {
  const [demoted, removed] = [
    await signedInPerson({ roles: { shop: 'admin' } }),
    await signedInPerson({ admin: true }),
  ];
  await signedInPerson({ admin: true });
  const first = await invite(demoted.actor, { email: 'one@example.com', teams: shop });
  const second = await invite(removed.actor, { email: 'two@example.com', admin: true });
  await changeRoles(LOCAL_ACTOR, demoted, { teams: shop });
  await removePerson(LOCAL_ACTOR, removed);
  await expectDead(first);
  await expectDead(second);
  expect(await listInvitations(LOCAL_ACTOR)).toEqual([]);
});

test('inviting an account that exists needs its password, and only adds to its roles', async () => {
  const { email, cookie } = await invitedPerson('shop');
  const link = await invite(LOCAL_ACTOR, { email, teams: [...shop, { team: 'web', role: 'viewer' }] });
  await expect(accept(link, 'the inviter chose this')).rejects.toThrow('The password is wrong');
  expect((await actorWith(cookie))?.roles).toEqual({ shop: 'member' });
  await accept(link);
  expect(await actorWith(cookie)).toMatchObject({ name: 'Invited', roles: { shop: 'member', web: 'viewer' } });
});

test('an earlier invitation does not bring back someone who was taken out or removed', async () => {
  const { email } = await signedInPerson({ roles: { shop: 'viewer' } });
  const spare = await invite(LOCAL_ACTOR, { email, teams: shop });
  await changeRoles(LOCAL_ACTOR, { email }, { teams: [{ team: 'shop', role: null }] });
  await expectDead(spare);
  const another = await invite(LOCAL_ACTOR, { email, teams: shop });
  await removePerson(LOCAL_ACTOR, { email });
  await expectDead(another);
});

test.each([
  [{ email: 'nobody', teams: shop }, 'email: should be an address'],
  [{ email: 'a@example.com' }, 'Name a team'],
  [{ email: 'a@example.com', teams: [...shop, ...shop] }, 'each team once'],
  [{ email: 'a@example.com', teams: [{ team: 'a\0', role: 'viewer' as const }] }, 'control characters'],
  [{ email: 'owner@skillgauge.invalid', teams: shop }, 'is reserved'],
])('%j is refused', (given, message) => expect(invite(LOCAL_ACTOR, given)).rejects.toThrow(message));
