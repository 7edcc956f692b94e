import { and, eq, sql } from 'drizzle-orm';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { LOCAL_ACTOR } from '@/core/access/actor';
import { asTsquery } from '@/core/search/word-query';
import { db, pg } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { listCaptures } from '@/services/captures/list-captures';
import { beyond, timeOrder } from '@/services/captures/query/cursor';
import { deleteCaptures } from '@/services/erasure/delete-captures';
import { assistant, callsTool, chatRecord, toolResult, user } from '@/testing/chat-records';
import { useTestDatabase } from '@/testing/database';
import { storedIds, teamActor } from '@/testing/stored-captures';
import { tablesHolding } from '@/testing/table-contents';
import { searchInOrder } from './search-in-order';

useTestDatabase();

const actor = teamActor();
// JavaScript and Postgres sort the last two letters in opposite orders.
const words = fc.string({ unit: fc.constantFrom('b', 'c', '7', 'é', 'я', 'ｚ', '𝓏'), minLength: 1, maxLength: 4 });
const call = (text, minute, more = {}) => ({
  ...chatRecord({ history: [user(text)], reply: assistant('Fine.') }),
  timestamp: new Date(Date.UTC(2026, 2, 1, 0, minute)).toISOString(),
  ...more,
});
const waiting = async (team) =>
  (await pg()`select coalesce(sum(size), 0)::int as size from search_segments where team = ${team} and not indexed`)[0]
    .size;
const found = async (by, q) => (await listCaptures(by, { q })).items.map(({ id }) => id);

beforeAll(async () => {
  const texts = fc.sample(fc.tuple(fc.array(words, { maxLength: 12 }), fc.nat(150)), { seed: 3, numRuns: 940 });
  // Times are repeated, and overlap between batches.
  const records = texts.map(([text, late], at) => call(`n${at} ${text.join(' ')}`, (at >> 2) + late));
  for (const size of [300, 200, 200, 200, 40]) await storedIds(actor, records.splice(0, size));
}, 60_000);

test('the index finds what a test of every capture finds', async () => {
  expect(await waiting(actor.team)).toBe(40);
  const conditions = eq(captures.team, actor.team);
  const terms = fc.array(
    fc.oneof(
      words,
      words.map((word) => `${word}*`),
    ),
    { minLength: 1, maxLength: 2 },
  );
  const slices = fc.record({ limit: fc.constantFrom(1, 5, 40), direction: fc.constantFrom('<', '>') });
  let matches = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.record({ all: terms, anyOf: fc.array(terms, { maxLength: 2 }) }),
      slices,
      async (query, slice) => {
        const hasWords = sql`(select search @@ ${asTsquery(query)}::tsquery from capture_contents where capture_id = id)`;
        const expected = await db()
          .select({ id: captures.id })
          .from(captures)
          .where(and(conditions, hasWords))
          .orderBy(timeOrder(slice.direction))
          .limit(slice.limit);
        const narrowed = ({ cursor, direction }) => and(conditions, beyond(cursor, direction));
        const ids = await searchInOrder(query, { teams: [actor.team], conditions, narrowed }, slice, 1);
        expect(ids).toEqual(expected.map(({ id }) => id));
        matches += ids.length;
      },
    ),
    { seed: 4, numRuns: 120 },
  );
  expect(matches).toBeGreaterThan(100);
});

test('an indexed capture is found by the error that its tool gives later, and leaves no word once it is deleted', async () => {
  const own = teamActor();
  const steps = [user('Stock of quinces?'), callsTool('call_9fQ2xL0aZ', 'lookup')];
  const step = (history, reply, minute) => call('', minute, { ...chatRecord({ history, reply }), session: 'fruit' });
  // More newer captures than a search scans before it turns to the index.
  const others = Array.from({ length: 600 }, (_, at) => call(`n${at}`, 10 + at));
  const [asking] = await storedIds(own, [step(steps.slice(0, 1), steps[1], 0), ...others]);
  expect(await found(own, 'quinces')).toEqual([asking]);

  await storedIds(own, [
    step([...steps, toolResult('call_9fQ2xL0aZ', 'Error: warehouse offline')], assistant('Sorry'), 1),
  ]);
  expect(await found(own, 'warehouse')).toEqual([asking]);
  expect(await tablesHolding('warehouse')).toContain('search_words');

  await deleteCaptures(LOCAL_ACTOR, { team: own.team, kind: 'session', target: 'fruit', confirm: true });
  expect([...(await tablesHolding('warehouse')), ...(await tablesHolding('quinces'))]).toEqual([]);
  expect(await waiting(own.team)).toBe(0);
  expect(await found(own, 'n0')).toHaveLength(1);
});
