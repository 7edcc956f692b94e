import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { sum } from '@/core/arithmetic';
import { groupBy } from '@/core/group-by';
import { toUsd } from '@/core/prices/money';
import { listedRates } from '@/core/prices/price-table';
import { costAt } from '@/core/prices/rates';
import { wallClock } from '@/core/time/time';
import { pg } from '@/db/client';
import { listCaptures } from '@/services/captures/list-captures';
import { removeCaptures } from '@/services/captures/store/remove-captures';
import { getCosts } from '@/services/costs/get-costs';
import { mostExpensiveSessions } from '@/services/costs/most-expensive-sessions';
import { whatIf } from '@/services/costs/what-if';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { VARIED, variedCaptures } from '@/testing/varied-captures';

useTestDatabase();

const actor = teamActor();

beforeAll(() => storedIds(actor, variedCaptures(500)), 60_000);

const maybe = (values) => fc.option(values, { nil: undefined, freq: 2 });
const moment = fc
  .noBias(fc.nat(VARIED.span / 1000))
  .map((second) => new Date(VARIED.start + second * 1000).toISOString());
const filters = fc.record({
  from: maybe(moment),
  to: maybe(moment),
  project: maybe(fc.constant('project-0')),
  server: fc.constantFrom(undefined, undefined, 'github'),
  // Havana's clocks change at midnight.
  tz: fc.constantFrom('UTC', 'America/Havana', 'Asia/Kathmandu', 'Pacific/Kiritimati'),
});
const listed = async (query) => (await listCaptures(actor, { ...query, limit: 500 })).items;
const pico = (items) => items.reduce((sum, { cost_usd }) => sum + Math.round((cost_usd ?? 0) * 1e12), 0);

test('whichever layers answer, each group of any range sums exactly its captures', async () => {
  await fc.assert(
    fc.asyncProperty(filters, fc.constantFrom('day', 'model', 'user', 'project'), async (query, group) => {
      const keyOf = (item) => (group === 'day' ? wallClock(Date.parse(item.timestamp), query.tz).day : item[group]);
      const expected = [...groupBy(await listed(query), keyOf)].map(([key, own]) => [key, [own.length, pico(own)]]);
      const { rows } = await getCosts(actor, { ...query, group_by: group });
      expect(new Map(rows.map((row) => [row[group], [row.captures, pico([row])]]))).toEqual(new Map(expected));
    }),
    { seed: 2, numRuns: 60 },
  );
});

test('the most expensive sessions under any filters are those that adding up all of them gives', async () => {
  await fc.assert(
    fc.asyncProperty(filters, async (query) => {
      const costs = [...groupBy(await listed(query), ({ session }) => session).values()].map(pico);
      const { items } = await mostExpensiveSessions(actor, { ...query, limit: 3 });
      expect(items.map((item) => pico([item]))).toEqual(
        costs
          .filter(Boolean)
          .sort((a, b) => b - a)
          .slice(0, 3),
      );
    }),
    { seed: 3, numRuns: 30 },
  );
});

test('captures that are removed leave no row with their labels', async () => {
  const own = teamActor();
  const ids = await storedIds(own, variedCaptures(40));
  await pg().begin((tx) => removeCaptures(tx, ids));
  for (const table of ['cost_rollups', 'cost_totals', 'session_costs']) {
    expect(await pg()`select from ${pg()(table)} where team = ${own.team}`).toHaveLength(0);
  }
});

test('another model costs the sum of what each capture would cost on it, long and unpriced ones included', async () => {
  const rates = listedRates('gemini-2.5-pro', null, Date.now());
  const priceOf = (item) => toUsd(costAt(rates, { ...item, cache_write_1h_tokens: 0 }).cost_pico);
  await fc.assert(
    fc.asyncProperty(filters, async (query) => {
      const items = groupBy(await listed(query), ({ cost_usd }) => cost_usd !== null);
      const part = (own = []) => ({ captures: own.length, cost_usd: expect.closeTo(sum(own.map(priceOf)), 8) });
      expect(await whatIf(actor, { ...query, on: 'gemini-2.5-pro' })).toMatchObject({
        ...part(items.get(true)),
        unpriced: part(items.get(false)),
      });
    }),
    { seed: 4, numRuns: 15 },
  );
});
