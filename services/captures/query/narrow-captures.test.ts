import { and, eq } from 'drizzle-orm';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { captureFiltersSchema } from '@/core/capture/filters';
import { db } from '@/db/client';
import { captureContents } from '@/db/schema/capture-contents';
import { captures } from '@/db/schema/captures';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { VARIED, variedCaptures } from '@/testing/varied-captures';
import { captureConditions } from './conditions';
import { beyond, cursorAt, timeOrder } from './cursor';
import { narrowCaptures } from './narrow-captures';

useTestDatabase();

const actor = teamActor();

beforeAll(async () => {
  await storedIds(actor, variedCaptures(2400));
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

async function expectAsPlainQuery(query, slice) {
  const filters = captureFiltersSchema.parse(query);
  const first = (where) =>
    db()
      .select({ id: captures.id })
      .from(captures)
      .leftJoin(captureContents, eq(captureContents.capture_id, captures.id))
      .where(where)
      .orderBy(timeOrder(slice.direction))
      .limit(slice.limit);
  const expected = await first(and(await captureConditions(actor, filters), beyond(slice.cursor, slice.direction)));
  expect(await first(await narrowCaptures(actor, filters, slice))).toEqual(expected);
  return expected.length;
}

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
      found += await expectAsPlainQuery({ ...query, ...more }, slice);
    }),
    { seed: 1, numRuns: 20 },
  );
  expect(found).toBeGreaterThan(0);
});

test('a word that was common long ago is found past the captures that lack it', async () => {
  expect(await expectAsPlainQuery({ q: 'winter' }, { limit: 300, direction: '<' })).toBe(300);
  expect(await expectAsPlainQuery({ q: 'later' }, { limit: 300, direction: '>' })).toBe(300);
  expect(await expectAsPlainQuery({ q: 'winter later' }, { limit: 50, direction: '<' })).toBe(0);
});
