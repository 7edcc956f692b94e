import fc from 'fast-check';
import { expect, test } from 'vitest';
import { trendOf } from './trend';

const byDay = (counts: number[], first = 0, step = 1) =>
  new Map(counts.flatMap((count, at) => (count > 0 ? [[first + at * step, count] as const] : [])));
const even = Array(10).fill(100);

test.each([
  ['steady', [2, 1, 2, 2, 1, 2, 2, 1, 2, 2], even],
  ['steady', [3, 2, 3, 2, 3, 2, 3, 2, 3, 0], even],
  ['stopped', [3, 2, 3, 2, 0, 0, 0, 0, 0, 0], even],
  ['new', [0, 0, 0, 0, 0, 0, 0, 0, 1, 2], even],
  ['growing', [1, 0, 1, 0, 0, 2, 3, 4, 4, 5], even],
  ['steady', [1, 1, 1, 1, 1, 5, 5, 5, 5, 5], [20, 20, 20, 20, 20, 100, 100, 100, 100, 100]],
  ['steady', [3, 2, 3, 2, 0, 0], [100, 100, 100, 100, 1, 1]],
  [null, [0, 0, 1, 0, 0, 0, 0, 0, 0, 0], even],
  [null, [9], [100]],
])('%s: sessions %j in traffic %j, however long ago and far apart the days are', (trend, sessions, traffic) => {
  fc.assert(
    fc.property(fc.nat(20_000), fc.integer({ min: 1, max: 30 }), (first, step) => {
      expect(trendOf(byDay(sessions, first, step), byDay(traffic, first, step))).toBe(trend);
    }),
    { seed: 1, numRuns: 10 },
  );
});
