import { expect, test } from 'vitest';
import { sum } from '@/core/arithmetic';
import { affordableRounds, nextBatchRounds, splitConcurrency } from './trial-batches';

test("the jobs' parts are even, and add up to the run's concurrency or to its trials", () => {
  for (let concurrency = 1; concurrency <= 1000; concurrency++) {
    for (const trials of [1, 33, 5000]) {
      const parts = splitConcurrency(concurrency, trials);
      expect([sum(parts), parts.length]).toEqual([Math.min(concurrency, trials), Math.min(concurrency, trials, 32)]);
      expect(Math.max(...parts) - Math.min(...parts)).toBeLessThanOrEqual(1);
    }
  }
});

test.each([
  ['before the first trial', null, 0, 0, 0],
  ['far from the cap', 0.04, 0, 4, 8],
  ['within three rounds of it', 0.9, 0, 90, 0],
  ['past it', 1.2, 0, 4, 0],
  ['by the tokens of calls with no price', null, 16_000, 4, 8],
  ['with trials that cost nothing', 0, 0, 4, Infinity],
])('the rounds that a cap affords %s', (_, spent_usd, unpriced_tokens, trials, rounds) => {
  expect(affordableRounds({ max_cost_usd: 1, spent: { spent_usd, unpriced_tokens }, trials }, 4)).toBe(rounds);
});

test.each([
  ['grows while trials are quick', {}, Infinity, 64],
  ['stops at a second', { ms: 800 }, Infinity, 10],
  ['is one round of slow trials', { ms: 60_000 }, Infinity, 1],
  ['is one round in a small run', { planned: 200 }, Infinity, 1],
  ['shrinks towards the end', { waiting: 24, ms: 800 }, Infinity, 6],
  ['does not shrink below a quarter of a second', { waiting: 24 }, Infinity, 25],
  ['keeps to what the cap affords', {}, 2, 2],
])('a batch %s', (_, changes, affordable, rounds) => {
  const pace = { rounds: 8, ms: 80, planned: 5000, waiting: 4000, concurrency: 4, ...changes };
  expect(nextBatchRounds(pace, affordable)).toBe(rounds);
});
