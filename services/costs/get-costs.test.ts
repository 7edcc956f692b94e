import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { listCaptures } from '@/services/captures/list-captures';
import { repriceCaptures, setPrice } from '@/services/prices/change-price';
import { listPrices } from '@/services/prices/list-prices';
import { chatRecord } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tempFolder } from '@/testing/temp-folder';
import { getCosts } from './get-costs';

useTestDatabase();

// Three days around the start of summer time in Europe.
const START = Date.UTC(2026, 2, 28);
const SPAN = 3 * 86_400_000;
const actor = teamActor();
let all = [];

const pico = (items) => items.reduce((sum, { cost_usd }) => sum + Math.round((cost_usd ?? 0) * 1e12), 0);

beforeAll(async () => {
  const offsets = fc.sample(fc.noBias(fc.integer({ min: 0, max: SPAN })), { seed: 5, numRuns: 400 });
  const models = ['gpt-5-mini', 'claude-sonnet-4-5', 'no-such-model'];
  await storedIds(
    actor,
    offsets.map((offset, n) =>
      chatRecord({
        id: `${n}`,
        timestamp: new Date(START + offset).toISOString(),
        replyModel: models[n % 3],
        tokens: [n + 1, 7],
      }),
    ),
  );
  all = (await listCaptures(actor, { limit: 500 })).items;
});

test.each([
  ['UTC'],
  ['Europe/Paris'],
  ['CET', 'Europe/Paris'],
  ['IST', 'Asia/Kolkata'],
  ['Asia/Kathmandu'],
  ['+05:45', 'Asia/Kathmandu'],
  ['-03:00', 'America/Sao_Paulo'],
])('days in %s hold exactly their captures', async (tz, named = tz) => {
  const dayOf = new Intl.DateTimeFormat('en-CA', { timeZone: named });
  const { rows, total } = await getCosts(actor, { group_by: 'team,model,day', tz });
  for (const row of rows) {
    const own = all.filter(
      ({ model, timestamp }) => model === row.model && dayOf.format(new Date(timestamp)) === row.day,
    );
    expect([row.team, row.captures, pico([row])]).toEqual([actor.team, own.length, pico(own)]);
  }
  expect([total.captures, total.unpriced, pico([total]), pico(rows)]).toEqual([400, 133, pico(all), pico(all)]);
});

test('any range, however it cuts the rollups, sums exactly its captures', async () => {
  const edge = fc.oneof(
    fc.constantFrom(...all.map(({ timestamp }) => Date.parse(timestamp))),
    fc.integer({ min: START, max: START + SPAN }),
  );
  await fc.assert(
    fc.asyncProperty(edge, fc.oneof(fc.nat(1_800_000), fc.nat(SPAN)), async (start, length) => {
      const [from, to] = [start, start + length].map((time) => new Date(time).toISOString());
      const inside = all.filter(({ timestamp }) => timestamp >= from && timestamp < to);
      const { total } = await getCosts(actor, { from, to });
      expect([total.captures, pico([total])]).toEqual([inside.length, pico(inside)]);
    }),
    { seed: 7, numRuns: 60 },
  );
});

test('an unknown model is unpriced, not free, until it is given a price; a reported cost stays', async () => {
  const own = teamActor();
  const call = chatRecord({ replyModel: 'house-model', tokens: [1_000_000, 0] });
  await storedIds(own, [call, { calls: [call, chatRecord({ cost_usd: 0.25 })] }]);
  expect((await getCosts(own, {})).total).toMatchObject({ cost_usd: null, unpriced: 2 });
  expect((await listPrices(own)).unpriced).toContainEqual(
    expect.objectContaining({ model: 'house-model', captures: 1 }),
  );

  await expect(setPrice(own, 'house-model', { input: 2, output: 2 })).rejects.toMatchObject({ code: 'forbidden' });
  await setPrice(LOCAL_ACTOR, 'house-model', { input: 2, output: 2 });
  expect((await getCosts(own, {})).total).toMatchObject({ cost_usd: 4.25, unpriced: 0 });

  await setPrice(LOCAL_ACTOR, 'house-model', { input: 3, output: 3 });
  expect((await getCosts(own, {})).total.cost_usd).toBe(4.25);
  await setPrice(LOCAL_ACTOR, 'house-model', { input: 3, output: 3 });
  await repriceCaptures(LOCAL_ACTOR, { model: 'house-model', confirm: true });
  expect((await getCosts(own, {})).total.cost_usd).toBe(6.25);
});

test('a price added to skillgauge.yaml reaches captures by the name that was requested', async () => {
  const own = teamActor();
  const call = chatRecord({ replyModel: 'internal-build-7', tokens: [1_000_000, 0] });
  await storedIds(own, [{ ...call, request: { ...call.request, model: 'our-deployment' } }]);
  expect((await getCosts(own, {})).total.unpriced).toBe(1);
  process.env.SKILLGAUGE_WORKSPACE = tempFolder({
    'skillgauge.yaml': 'prices:\n  our-deployment: { input: 0.5, output: 1 }\n',
  });
  expect((await getCosts(own, {})).total).toMatchObject({ cost_usd: 0.5, unpriced: 0 });
});

test('a range from year 1 to year 9999 is all time', async () => {
  const range = { from: '0001-01-01', to: '9999-12-31', tz: 'Asia/Tokyo' };
  expect(await getCosts(actor, range)).toEqual(await getCosts(actor, {}));
  expect((await listCaptures(actor, range)).items).toHaveLength(50);
});
