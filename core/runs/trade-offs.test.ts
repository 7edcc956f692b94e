import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runListing } from '@/testing/run-listings';
import { historyPoints } from './history';
import type { RunListing } from './run';
import { tradeOffs } from './trade-offs';

const priced = (id: string, score: number, cost_usd: number) => runListing(id, { score, cost_usd, unpriced: 0 });
const of = (runs: RunListing[]) => tradeOffs(historyPoints(runs));

test('keeps the newest of equals, and no run that is unfinished, unpriced or of another size', () => {
  const { best, left_out } = of([
    { ...priced('short', 100, 0.1), prompts_passed: 1 },
    priced('old', 90, 2),
    priced('cheap', 60, 1),
    priced('new', 90, 2),
    priced('dear', 90, 3),
    { ...priced('cut', 100, 0.5), status: 'incomplete' },
    runListing('unpriced'),
  ]);
  expect(best.map(({ id }) => id)).toEqual(['cheap', 'new']);
  expect(left_out).toBe(2);
});

test('goes by tokens where nothing is priced', () => {
  expect(of([runListing('a', { total_tokens: 500 }), runListing('b')])).toMatchObject({
    basis: 'tokens',
    best: [{ id: 'a', price: 500 }],
  });
});

test('nothing beats a best run, and a best run matches every other', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(10), fc.nat(10))), (figures) => {
      const { points, best } = of(figures.map(([score, cost], index) => priced(`r${index}`, score, cost)));
      for (const point of points) {
        const matching = best.filter(({ score, price }) => score >= point.score && price <= point.price);
        if (best.includes(point)) expect(matching).toEqual([point]);
        else expect(matching).not.toEqual([]);
      }
    }),
    { seed: 1 },
  );
});
