import { expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { pg } from '@/db/client';
import { getCosts } from '@/services/costs/get-costs';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { runCli } from '@/testing/run-cli';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { removePrice, repriceCaptures, setPrice } from './change-price';
import { listPrices } from './list-prices';

const database = useTestDatabase();

const million = (replyModel: string, day = '2026-10-05') =>
  chatRecord({ replyModel, tokens: [1_000_000, 0], timestamp: `${day}T23:00:00Z` });
const costOf = async (actor) => (await getCosts(actor, {})).total.cost_usd;
const rate = (input: number) => ({ input, output: 1 });
const useSettings = (yaml: string) => {
  process.env.SKILLGAUGE_WORKSPACE = tempFolder({ 'skillgauge.yaml': yaml });
};
const listed = async (name: string) =>
  (await listPrices(LOCAL_ACTOR)).overrides.filter(({ model }) => model.toLowerCase() === name);

test('past costs change only by a repricing, which says beforehand what it will do', async () => {
  const actor = teamActor();
  const records = ['2026-10-05', '2026-11-05', '2026-12-05'].map((day) => million('past', day));
  await setPrice(LOCAL_ACTOR, 'past', rate(4));
  await storedIds(actor, records);
  expect(await setPrice(LOCAL_ACTOR, 'past', rate(2))).toMatchObject({ repriced: 0 });
  await storedIds(actor, records);
  expect(await costOf(actor)).toBe(12);

  const request = { model: 'past', from: '2026-11-01', tz: '+05:45' };
  const plan = await repriceCaptures(LOCAL_ACTOR, request);
  const days = { first_day: '2026-11-06', last_day: '2026-12-06' };
  expect(plan).toEqual({ model: 'past', done: false, repriced: 2, unpriced: 0, ...days, before_usd: 8, after_usd: 4 });
  expect(await costOf(actor)).toBe(12);
  expect(await repriceCaptures(LOCAL_ACTOR, { ...request, confirm: true })).toEqual({ ...plan, done: true });
  expect(await costOf(actor)).toBe(8);

  const cli = (...args: string[]) =>
    runCli(['prices', 'reprice', 'PAST', ...args], { env: { DATABASE_URL: database.url } });
  expect((await cli('--dry-run')).stdout).toContain(
    'would change, on Oct 5, 2026.\nThe total would go from $4.00 to $2.00',
  );
  expect(await costOf(actor)).toBe(8);
  expect((await cli()).stdout).toContain('The total went from $4.00 to $2.00');

  await removePrice(LOCAL_ACTOR, 'past');
  expect(await repriceCaptures(LOCAL_ACTOR, { model: 'past' })).toMatchObject({ unpriced: 3, after_usd: 0 });
  expect(await costOf(actor)).toBe(6);
});

test('names that differ in letter case are one model', async () => {
  const actor = teamActor();
  await storedIds(actor, [million('House'), million('HOUSE')]);
  expect((await listPrices(actor)).unpriced).toMatchObject([{ captures: 2 }]);
  expect(await setPrice(LOCAL_ACTOR, 'house', rate(1))).toEqual({ model: 'house', repriced: 2 });
  await Promise.all(['House', 'HOUSE'].map((name) => setPrice(LOCAL_ACTOR, name, rate(5))));
  expect(await listed('house')).toEqual([{ model: 'house', price: rate(5), source: 'settings' }]);
  await storedIds(actor, [million('house'), million('hOUSE')]);
  expect(await costOf(actor)).toBe(12);
  await removePrice(LOCAL_ACTOR, 'HoUsE');
  expect(await listed('house')).toEqual([]);
});

test('of two such prices that were stored, the later is in force and both are shown', async () => {
  await pg()`insert into prices (model, price, updated_by, updated_at) values
    ('twin', '{"input":1,"output":1}', 'owner', '2026-01-01'), ('Twin', '{"input":7,"output":1}', 'owner', '2026-02-01')`;
  expect(await listed('twin')).toMatchObject([{ model: 'Twin', overridden: [{ model: 'twin', price: rate(1) }] }]);
  const actor = teamActor();
  await storedIds(actor, [million('twin'), million('Twin')]);
  expect(await costOf(actor)).toBe(14);
  await removePrice(LOCAL_ACTOR, 'twin');
  expect(await listed('twin')).toEqual([]);
});

test('skillgauge.yaml wins in any letter case, and leaves past costs alone', async () => {
  const actor = teamActor();
  await setPrice(LOCAL_ACTOR, 'filed', rate(1));
  await storedIds(actor, [million('filed')]);
  useSettings('prices:\n  FILED: { input: 2, output: 1 }\n  Filed: { input: 30, output: 1 }');
  expect(await listed('filed')).toMatchObject([{ model: 'Filed', source: 'workspace', overridden: { length: 2 } }]);
  await storedIds(actor, [million('filed', '2026-10-06'), million('FILED')]);
  expect(await costOf(actor)).toBe(61);
  await expect(setPrice(LOCAL_ACTOR, 'fileD', rate(3))).rejects.toThrow('"Filed" is set in skillgauge.yaml');
});
