import { beforeAll, expect, test } from 'vitest';
import { FACETS, SEARCH_COUNT_LIMIT, totalOf } from '@/core/captures/counts';
import { listCaptures } from '@/services/captures/list-captures';
import { newerCursor } from '@/services/captures/newer-cursor';
import { chatRecord, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { countCaptures } from './count-captures';

useTestDatabase();

const actor = teamActor();
const START = Date.UTC(2026, 2, 20);

beforeAll(async () => {
  const records = Array.from({ length: 120 }, (_, n) =>
    chatRecord({
      history: [user(`${n % 2 ? 'odd' : 'even'} order`)],
      timestamp: new Date(START + n * n * 97_003).toISOString(),
      replyModel: `model-${n % 3}`,
      project: n % 4 ? `project-${n % 4}` : undefined,
      user: `user-${n % 5}`,
      assertions: [{ type: 'right', passed: n % 7 > 0 }],
    }),
  );
  await storedIds(actor, records);
  await storedIds(teamActor(), records.slice(0, 9));
});

const listed = async (filters) => (await listCaptures(actor, { ...filters, limit: 500 })).items;
const tallyOf = (items) => ({
  captures: items.length,
  failing: items.filter(({ failing }) => failing).length,
  routine: items.filter(({ routine }) => routine).length,
});

test.each([
  {},
  { failing: true, model: 'model-1', tz: 'Asia/Kathmandu' },
  { user: 'user-2', tz: 'Europe/Paris' },
  { user: 'user-2', project: 'project-1' },
  { q: 'odd', model: 'model-0' },
  { from: '2026-03-20T00:03:00Z', to: '2026-03-20T02:10:11Z' },
  { from: '2026-03-25', to: '2026-03-31', tz: '+05:45', without: 'project' },
])('counts and bars agree with the list, each facet under the other filters: %j', async (filters) => {
  const counts = await countCaptures(actor, filters);
  const items = await listed(filters);
  expect(items.length).toBeGreaterThan(0);
  expect(counts).toMatchObject({ ...tallyOf(items), capped: false });
  expect(counts.outcome).toMatchObject(tallyOf(await listed({ ...filters, failing: undefined })));
  for (const facet of FACETS) {
    const values = (await listed({ ...filters, [facet]: undefined })).flatMap((item) => item[facet] ?? []);
    const expected = values.map((value) => [value, values.filter((other) => other === value).length]);
    const found = counts.facets[facet].values.map(({ value, captures }) => [value, captures]);
    expect(Object.fromEntries(found)).toEqual(Object.fromEntries(expected));
  }
  expect(totalOf(counts.histogram)).toEqual(tallyOf(items));
  for (const bar of counts.histogram) {
    const within = items.filter(({ timestamp }) => Date.parse(timestamp) >= bar.from && Date.parse(timestamp) < bar.to);
    expect(bar).toMatchObject(tallyOf(within));
  }
});

test('nothing of another team is counted', async () => {
  for (const q of [undefined, 'order']) {
    const counts = await countCaptures(teamActor(), { team: actor.team, q });
    expect(counts).toMatchObject({ captures: 0, histogram: [], facets: { team: { values: [] } } });
  }
});

test('a search is counted up to the limit and says so, while the rollups count all', async () => {
  const busy = teamActor();
  const records = Array.from({ length: SEARCH_COUNT_LIMIT + 100 }, (_, n) =>
    chatRecord({ timestamp: new Date(START + n * 1000).toISOString() }),
  );
  await storedIds(busy, records);
  const searched = await countCaptures(busy, { q: 'hello' });
  expect(searched).toMatchObject({ captures: SEARCH_COUNT_LIMIT, capped: true, facets: { model: { capped: true } } });
  expect(searched.histogram[0].from).toBe(START + 100_000);
  expect(await countCaptures(busy)).toMatchObject({ captures: records.length, capped: false });
});

test('each page knows the cursor of the page before it', async () => {
  const query = { q: 'odd', limit: 20 };
  const second = (await listCaptures(actor, query)).next_cursor;
  const third = (await listCaptures(actor, { ...query, cursor: second })).next_cursor;
  expect(await newerCursor(actor, { ...query, cursor: third })).toBe(second);
  expect(await newerCursor(actor, { ...query, cursor: second })).toBeNull();
});
