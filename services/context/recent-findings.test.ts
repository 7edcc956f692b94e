import { afterEach, expect, test, vi } from 'vitest';
import { deleteCaptures } from '@/services/erasure/delete-captures';
import { agentTraffic } from '@/testing/agent-traffic';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { withIdle } from './fixtures/audit';
import { getFindings } from './get-findings';
import { recentFindings } from './recent-findings';

useTestDatabase();
afterEach(() => vi.useRealTimers());

const recent = (actor) => recentFindings(actor, {}, 10);
const small = (id) => chatRecord({ id, cost_usd: 0 });

async function audited() {
  const actor = teamActor('admin');
  const ids = await storedIds(actor, agentTraffic(withIdle));
  return { actor, ids, first: await recent(actor) };
}

test('after a little more traffic it gives the last audit, and a minute later makes the next', async () => {
  const { actor, first } = await audited();
  expect(first).toEqual({ ...(await getFindings(actor)), as_of: null, updating: false });
  expect(await recent(actor)).toEqual(first);
  expect((await recent(teamActor())).items).toEqual([]);

  await storedIds(actor, [small('one')]);
  expect(await recent(actor)).toEqual({ ...first, as_of: expect.any(String) });
  expect(await recentFindings(actor, { team: actor.team })).toMatchObject({ captures: first.captures + 1 });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61_000 });
  expect(await recent(actor)).toMatchObject({ captures: first.captures, updating: true });
  await expect
    .poll(() => recent(actor), { timeout: 20_000 })
    .toMatchObject({ captures: first.captures + 1, as_of: null });
});

test('an import or a deletion shows at once', async () => {
  const { actor, ids, first } = await audited();
  const more = Array.from({ length: first.captures / 10 }, (_, n) => small(`${n}`));
  await storedIds(actor, more);
  const grown = await recent(actor);
  expect(grown).toMatchObject({ captures: first.captures + more.length, as_of: null });

  await deleteCaptures(actor, { kind: 'capture', target: ids.at(-1), confirm: true });
  expect(await recent(actor)).toMatchObject({ captures: grown.captures - 1, as_of: null });
});
