import { expect, test } from 'vitest';
import { pg } from '@/db/client';
import { callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { ARRIVALS_KEPT_MS, noteArrivals } from './note-arrivals';
import { tailCaptures } from './tail-captures';

useTestDatabase();

/** Each call gives the source ids of what has arrived since the last. */
async function follow(actor, filters = {}) {
  let since = (await tailCaptures(actor)).next_since;
  return async () => {
    const { items, overflowed, next_since } = await tailCaptures(actor, { ...filters, since });
    since = next_since;
    return overflowed ? 'overflowed' : items.map(({ source_id }) => source_id);
  };
}

test('it gives what was stored since, once, however old its own time, and only what the actor asked for and may read', async () => {
  const actor = teamActor();
  await storedIds(actor, [chatRecord({ id: 'before', project: 'shop' })]);
  const next = await follow(actor, { project: 'shop', q: 'hello' });
  await storedIds(teamActor(), [chatRecord({ id: 'theirs', project: 'shop' })]);
  await storedIds(actor, [
    chatRecord({ id: 'late', project: 'shop', timestamp: '2020-01-01T00:00:00Z' }),
    chatRecord({ id: 'elsewhere', project: 'blog' }),
    chatRecord({ id: 'unsought', project: 'shop', history: [user('Bye')] }),
  ]);
  expect(await next()).toEqual(['late']);
  expect(await next()).toEqual([]);
});

test('a call that a later tool result makes failing arrives among the failing', async () => {
  const actor = teamActor();
  const reply = callsTool('call_long_enough', 'lookup');
  await storedIds(actor, [chatRecord({ id: 'asked', reply })]);
  const next = await follow(actor, { failing: true });
  await storedIds(actor, [
    chatRecord({ history: [user('Hello'), reply, toolResult('call_long_enough', 'Error: no')] }),
  ]);
  expect(await next()).toEqual(['asked']);
});

test('a writer that commits after a later one is not passed over', async () => {
  const [slow, quick] = [teamActor(), teamActor()];
  const ids = await storedIds(slow, [chatRecord({ id: 'slow' })]);
  const next = await follow({ ...slow, roles: { ...slow.roles, ...quick.roles } });
  await pg().begin(async (tx) => {
    await noteArrivals(tx, slow.team, ids);
    await storedIds(quick, [chatRecord({ id: 'quick' })]);
    expect(await next()).toEqual(['quick']);
  });
  expect(await next()).toEqual(['slow']);
});

test('it says so when there is too much to give, or the place is too old', async () => {
  const actor = teamActor();
  const next = await follow(actor);
  await storedIds(
    actor,
    Array.from({ length: 201 }, (_, n) => chatRecord({ id: `${n}` })),
  );
  expect(await next()).toBe('overflowed');
  const since = (await tailCaptures(actor)).next_since.replace(/^\d+/, (time) => `${Number(time) - ARRIVALS_KEPT_MS}`);
  expect(await tailCaptures(actor, { since })).toMatchObject({ overflowed: true });
});

test.each(['yesterday', '1_9:3:', '1_:'])('the place %s is refused', async (since) => {
  await expect(tailCaptures(teamActor(), { since })).rejects.toMatchObject({ code: 'invalid' });
});
