import { and, eq } from 'drizzle-orm';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { captureFiltersSchema } from '@/core/captures/filters';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { searchInOrder } from '@/services/captures/search/search-in-order';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { VARIED, variedCaptures } from '@/testing/varied-captures';
import { captureConditions } from './conditions';
import { beyond, cursorAt, timeOrder } from './cursor';
import { narrowCaptures } from './narrow-captures';

useTestDatabase();

const actor = teamActor();

beforeAll(async () => {
  // Batches that are indexed at once, some that wait for each other, and a last one that stays waiting.
  const records = variedCaptures(1500);
  for (const size of [300, 200, 200, 200, 500, 100]) await storedIds(actor, records.splice(0, size));
  await storedIds(teamActor(), variedCaptures(100));
}, 120_000);

const instant = fc.nat(120).map((day) => new Date(VARIED.start + (day * VARIED.span) / 120));
const slices = fc.record({
  limit: fc.constantFrom(1, 30, 300),
  direction: fc.constantFrom('<', '>'),
  cursor: fc.option(
    instant.map((timestamp) => cursorAt({ timestamp, id: '80000000-0000-4000-8000-000000000000' })),
    { nil: undefined },
  ),
});
const rarely = (values) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, values);
const labels = fc.record({
  project: rarely(fc.constantFrom('project-0', 'project-3')),
  user: rarely(fc.constantFrom('user-0', 'user-2')),
  model: rarely(fc.constant('gpt-4o')),
  failing: rarely(fc.boolean()),
  from: rarely(instant.map((time) => new Date(+time + 420_000).toISOString())),
});

const first = (where, slice) =>
  db()
    .select({ id: captures.id })
    .from(captures)
    .leftJoin(captureContents, eq(captureContents.capture_id, captures.id))
    .where(where)
    .orderBy(timeOrder(slice.direction))
    .limit(slice.limit);
const plainQuery = async (filters, slice) =>
  first(and(await captureConditions(actor, filters), beyond(slice.cursor, slice.direction)), slice);

test.each([
  { q: 'every3x' },
  { q: 'every400x' },
  { q: 'winter' },
  { q: 'later every3' },
  { origin: 'gateway' },
  { server: 'github' },
  { skill: 'orders' },
  { usage: 'unpriced', without: 'server' },
])('any slice is that of the plain query: %j', async (query) => {
  let found = 0;
  await fc.assert(
    fc.asyncProperty(labels, slices, async (more, slice) => {
      const filters = captureFiltersSchema.parse({ ...query, ...more });
      const expected = await plainQuery(filters, slice);
      expect(await first(await narrowCaptures(actor, filters, slice), slice)).toEqual(expected);
      found += expected.length;
    }),
    { seed: 1, numRuns: 12 },
  );
  expect(found).toBeGreaterThan(0);
});

test('on a budget that neither the walk nor one look-up can do with, they find a slice between them', async () => {
  const conditions = await captureConditions(actor, captureFiltersSchema.parse({}));
  const narrowed = ({ cursor, direction }) => and(conditions, beyond(cursor, direction));
  await fc.assert(
    fc.asyncProperty(slices, fc.integer({ min: 1, max: 6 }), async (given, limit) => {
      const slice = { ...given, limit };
      const found = await searchInOrder(
        { all: ['every25x*'] },
        { teams: [actor.team], conditions, narrowed },
        slice,
        1,
      );
      expect(found.map((id) => ({ id }))).toEqual(
        await plainQuery(captureFiltersSchema.parse({ q: 'every25x' }), slice),
      );
    }),
    { seed: 2, numRuns: 25 },
  );
});
