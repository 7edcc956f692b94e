import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { createKey, listKeys, revokeKey } from '@/services/access/keys';
import { removeBudget, setBudget } from '@/services/budgets/budgets';
import { storeCaptures } from '@/services/captures/store-captures';
import { changeRoles } from '@/services/people/change-roles';
import { invite } from '@/services/people/invitations';
import { removePrice, repriceCaptures, setPrice } from '@/services/prices/change-price';
import { setKeepContent } from '@/services/teams/set-keep-content';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { signedInPerson, tokenOf } from '@/testing/people';
import { listAudit } from './list-audit';

useTestDatabase();

const actions = async (query: object, actor = LOCAL_ACTOR) =>
  (await listAudit(actor, query)).items.map(({ action }) => action).reverse();

test("it records who did what, holds no secret, and shows a team's admin that team alone", async () => {
  const lead = await signedInPerson({ roles: { shop: 'admin', web: 'member' } });
  const person = await signedInPerson({ roles: { shop: 'viewer' } });
  const { key, prefix } = await createKey(lead.actor, { team: 'shop', name: '100%' });
  await revokeKey(lead.actor, key);
  await changeRoles(lead.actor, person, { teams: [{ team: 'shop', role: 'member' }] });
  await setKeepContent(lead.actor, 'shop', false);
  await setBudget(lead.actor, { team: 'shop', monthly_usd: 5 });
  await removeBudget(lead.actor, 'shop');
  const teams = ['shop', 'web'].map((team) => ({ team, role: 'viewer' as const }));
  const link = await invite(LOCAL_ACTOR, { email: 'new@example.com', teams });
  await createKey(LOCAL_ACTOR, { team: 'shop', role: 'admin' });
  await setPrice(LOCAL_ACTOR, 'house-model', { input: 1, output: 2 });
  await removePrice(LOCAL_ACTOR, 'house-model');

  const ofShop = [
    'key.create',
    'key.revoke',
    'role.change',
    'team.keep',
    'budget.set',
    'budget.remove',
    'invitation.create',
  ];
  expect(await actions({}, lead.actor)).toEqual(ofShop);
  expect(await actions({})).toEqual([...ofShop, 'invitation.create', 'key.create', 'price.set', 'price.remove']);
  expect(await actions({ team: 'web' }, lead.actor)).toEqual([]);
  await expect(listAudit(person.actor, {})).rejects.toMatchObject({ code: 'forbidden' });
  expect((await listAudit(lead.actor, { action: 'role' })).items).toMatchObject([
    { actor: `${lead.actor.name} (${lead.email})`, target: person.email, detail: { from: 'viewer', to: 'member' } },
  ]);
  const stored = JSON.stringify(await pg()`select * from audit_entries`);
  for (const secret of [key.slice(prefix.length), tokenOf(link)]) expect(stored).not.toContain(secret);
});

test('it is filtered and paged', async () => {
  expect(await actions({ q: '%' })).toEqual(['key.create', 'key.revoke']);
  expect(await actions({ q: 'HOUSE', action: 'price.set' })).toEqual(['price.set']);
  expect([await actions({ to: '2020-01-01' }), await actions({ q: '\0' })]).toEqual([[], []]);
  const first = await listAudit(LOCAL_ACTOR, { limit: 6, from: '2020-01-01' });
  const second = await listAudit(LOCAL_ACTOR, { limit: 5, cursor: first.next_cursor });
  expect({ ...second, items: [...first.items, ...second.items] }).toEqual(await listAudit(LOCAL_ACTOR, {}));
  await expect(listAudit(LOCAL_ACTOR, { action: 'keys' })).rejects.toMatchObject({ code: 'invalid' });
});

test('a change that cannot be recorded is not made', async () => {
  await pg()`alter table audit_entries add check (team <> 'unrecorded')`;
  await expect(createKey(LOCAL_ACTOR, { team: 'unrecorded' })).rejects.toThrow('audit_entries');
  expect((await listKeys(LOCAL_ACTOR)).map(({ team }) => team)).toEqual(['shop']);
});

test('a repricing is on record before it changes a cost, and only if it does', async () => {
  await storeCaptures(LOCAL_ACTOR, [chatRecord({ replyModel: 'own-model' })]);
  await setPrice(LOCAL_ACTOR, 'own-model', { input: 1, output: 1 });
  await setPrice(LOCAL_ACTOR, 'own-model', { input: 2, output: 2 });
  await pg()`alter table audit_entries add check (actor <> 'unrecorded')`;
  const reprice = (name: string) => repriceCaptures({ ...LOCAL_ACTOR, name }, { model: 'own-model', confirm: true });
  await expect(reprice('unrecorded')).rejects.toThrow('audit_entries');
  expect(await reprice('recorded')).toMatchObject({ repriced: 1 });
  expect(await actions({ action: 'price.reprice' })).toHaveLength(2);
});
