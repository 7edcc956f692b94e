import { bigint, integer, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useTestDatabase } from '@/testing/database';
import { pg } from './client';
import { copyRows } from './copy-rows';
import { instant, tsvector } from './schema/column-types';

useTestDatabase();

const columns = { id: uuid(), small: integer(), large: bigint({ mode: 'bigint' }), at: instant(), name: text() };
const samples = pgTable('samples', { ...columns, words: tsvector() });

function roundTrip(rows) {
  return pg().begin(async (tx) => {
    await tx`
      create temporary table samples (id uuid, small int, large bigint, at timestamptz(3), name text, words tsvector)
      on commit drop`;
    await copyRows(tx, samples, rows);
    return tx`select id, small, large::text, at, name, tsvector_to_array(words) as words from samples`;
  });
}

test('Postgres reads back the values that were copied', async () => {
  const row = fc.record({
    id: fc.uuid(),
    small: fc.option(fc.integer()),
    large: fc.oneof(fc.maxSafeInteger(), fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })),
    at: fc.date({ min: new Date(0), max: new Date('9999-01-01'), noInvalidDate: true }),
    name: fc.oneof(fc.string({ maxLength: 100, size: 'max' }), fc.string({ unit: 'grapheme' })),
    words: fc.subarray(['7', 'a', 'café', 'zebra', '数据']),
  });
  const rows = fc.sample(row, { seed: 1, numRuns: 2000 });
  const stored = await roundTrip(rows.map((given) => ({ ...given, words: given.words.join(' ') })));
  expect([...stored]).toEqual(rows.map((given) => ({ ...given, large: String(given.large) })));
});

test.each([{ small: 2 ** 31 }, { large: 2n ** 63n }, { large: 1e19 }, { large: 0.5 }])('refuses %o', async (row) => {
  await expect(roundTrip([row])).rejects.toThrow(RangeError);
});
