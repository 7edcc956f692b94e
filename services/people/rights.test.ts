import { expect, test } from 'vitest';
import { LOCAL_ACTOR, ROLES } from '@/core/access/actor';
import { authenticateKey } from '@/services/access/authenticate-key';
import { createKey, listKeys, revokeKey } from '@/services/access/keys';
import { listAudit } from '@/services/audit/list-audit';
import { useTestDatabase } from '@/testing/database';
import { actorWith, signedInPerson, tokenOf } from '@/testing/people';
import { changeRoles } from './change-roles';
import { invite, listInvitations, revokeInvitations } from './invitations';
import { listPeople } from './list-people';
import { saveProfile } from './own-account';
import { removePerson } from './remove-person';
import { createResetLink, readResetLink } from './reset-password';

useTestDatabase();

const refused = (work: Promise<unknown>, code = 'forbidden') => expect(work).rejects.toMatchObject({ code });
const as = (role: 'viewer' | 'member' | 'admin', team: string) => ({ teams: [{ team, role }] });

test('two server admins cannot both go, and the last one stays', async () => {
  const [one, other] = [await signedInPerson({ admin: true }), await signedInPerson({ admin: true })];
  await Promise.allSettled([removePerson(one.actor, other), changeRoles(other.actor, one, { admin: false })]);
  const admins = (await listPeople(LOCAL_ACTOR)).filter(({ admin }) => admin);
  expect(admins).toHaveLength(1);
  await refused(removePerson(LOCAL_ACTOR, admins[0] ?? one), 'conflict');
  await refused(changeRoles(LOCAL_ACTOR, admins[0] ?? one, { admin: false }), 'conflict');
});

test('a change of role holds from the next request, and removal ends the session', async () => {
  const { actor } = await signedInPerson({ roles: { shop: 'admin' } });
  const person = await signedInPerson({ roles: { shop: 'viewer' } });
  await changeRoles(actor, person, as('member', 'shop'));
  expect((await actorWith(person.cookie))?.roles).toEqual({ shop: 'member' });
  await removePerson(actor, person);
  expect(await actorWith(person.cookie)).toBeNull();
});

test("a team's admin sees and touches that team alone", async () => {
  const lead = await signedInPerson({ roles: { ads: 'admin', web: 'member' } });
  const { actor } = lead;
  const shared = await signedInPerson({ roles: { ads: 'viewer', web: 'viewer' } });
  const chief = await signedInPerson({ roles: { ads: 'viewer' }, admin: true });
  const stranger = await signedInPerson({ roles: { web: 'viewer' } });
  const wide = await invite(LOCAL_ACTOR, {
    email: 'wide@example.com',
    teams: [...as('viewer', 'ads').teams, ...as('viewer', 'web').teams],
  });

  const seen = await listPeople(actor);
  expect(seen.map(({ id }) => id).sort()).toEqual([lead.id, shared.id, chief.id].sort());
  expect(JSON.stringify([seen, await listInvitations(actor)])).not.toContain('web');

  await refused(invite(actor, { email: 'x@example.com', admin: true }));
  await refused(invite(actor, { email: 'x@example.com', ...as('viewer', 'web') }));
  await refused(revokeInvitations(actor, wide.id), 'not_found');
  await refused(changeRoles(actor, lead, { admin: true }));
  await refused(changeRoles(actor, lead, as('admin', 'web')));
  await refused(
    changeRoles(actor, shared, {
      teams: [
        { team: 'ads', role: 'admin' },
        { team: 'web', role: null },
      ],
    }),
  );
  expect((await actorWith(shared.cookie))?.roles).toEqual({ ads: 'viewer', web: 'viewer' });
  await refused(changeRoles(actor, stranger, as('viewer', 'ads')), 'not_found');
  for (const person of [shared, chief]) {
    await refused(createResetLink(actor, person));
    await refused(removePerson(actor, person));
  }
});

test('a member manages nobody', async () => {
  const member = await signedInPerson({ roles: { shop: 'member' } });
  const { actor } = member;
  await refused(listPeople(actor));
  await refused(invite(actor, { email: 'x@example.com', ...as('viewer', 'shop') }));
  await refused(changeRoles(actor, member, as('admin', 'shop')));
  await refused(createKey(actor, { team: 'shop' }));
});

test("a team admin's reset link ends once its person has rights elsewhere", async () => {
  const lead = await signedInPerson({ roles: { shop: 'admin' } });
  const person = await signedInPerson({ roles: { shop: 'member' } });
  await refused(createResetLink(lead.actor, lead));
  const token = tokenOf(await createResetLink(lead.actor, person));
  expect(await readResetLink(token)).toEqual({ email: person.email });
  await changeRoles(LOCAL_ACTOR, person, as('viewer', 'web'));
  await refused(readResetLink(token), 'not_found');
});

test("a team's admin manages its keys below admin", async () => {
  const { actor } = await signedInPerson({ roles: { keyed: 'admin', web: 'member' } });
  const others = [
    await createKey(LOCAL_ACTOR, { team: 'keyed', role: 'admin' }),
    await createKey(LOCAL_ACTOR, { team: 'web' }),
  ];
  await refused(createKey(actor, { team: 'keyed', role: 'admin' }));
  await refused(createKey(actor, { team: 'web' }));
  for (const { id } of others) await refused(revokeKey(actor, id), 'not_found');

  const { id, key } = await createKey(actor, { team: 'keyed' });
  expect(await listKeys(actor)).toMatchObject([{ id, created_by: actor.name }]);
  await revokeKey(actor, id);
  await refused(authenticateKey(key), 'unauthenticated');
});

test('nobody keeps, through a key that they made, a right that they have lost', async () => {
  const maker = await signedInPerson({ roles: { kept: 'admin' }, admin: true });
  await signedInPerson({ admin: true });
  for (const role of ROLES) await createKey(maker.actor, { team: 'kept', role, name: `made ${role}` });
  await createKey(maker.actor, { team: 'elsewhere', role: 'viewer', name: 'made elsewhere' });
  await createKey(LOCAL_ACTOR, { team: 'kept', name: 'made locally' });
  const left = async () => (await listKeys(LOCAL_ACTOR)).flatMap(({ name }) => name?.match(/^made (.*)/)?.[1] ?? []);

  await changeRoles(LOCAL_ACTOR, maker, as('member', 'kept'));
  expect(await left()).toHaveLength(6);
  await changeRoles(LOCAL_ACTOR, maker, { admin: false });
  expect(await left()).toEqual(['ingest', 'viewer', 'member', 'locally']);
  await changeRoles(LOCAL_ACTOR, maker, as('viewer', 'kept'));
  expect(await left()).toEqual(['ingest', 'viewer', 'locally']);
  await removePerson(LOCAL_ACTOR, maker);
  expect(await left()).toEqual(['ingest', 'locally']);
  expect((await listAudit(LOCAL_ACTOR, { action: 'key.revoke', q: 'made ' })).items).toHaveLength(4);
});

test('the home team is one that the person chose, while they are in it', async () => {
  const person = await signedInPerson({ roles: { ads: 'viewer', shop: 'member', web: 'member' } });
  expect(person.actor.team).toBe('shop');
  await refused(saveProfile(person.actor, { name: 'Renamed', home_team: 'legal' }));
  await saveProfile(person.actor, { name: 'Renamed', home_team: 'web', admin: true });
  expect(await actorWith(person.cookie)).toMatchObject({ name: 'Renamed', team: 'web', admin: false });
  await changeRoles(LOCAL_ACTOR, person, { teams: [{ team: 'web', role: null }] });
  expect((await actorWith(person.cookie))?.team).toBe('shop');
});
