import { expect, test } from 'vitest';
import type { RunListing } from '@/core/runs/run';
import { compareLoading } from './connector-loading';

const run = (variant: string | null, cost_usd: number | null, rest: object = {}) =>
  ({
    ...{ id: variant ?? 'main', purpose: 'benchmark', status: 'complete', connector_loads: { a: 'eager' } },
    ...{ variant: variant && `${variant} connectors`, score: 100, pass_rate: 1, total_tokens: 1000, cost_usd },
    ...rest,
  }) as RunListing;

test.each([
  [[run('code', 1), run('deferred', 4)], 'Code won: it scored as well as deferred, with 75% lower cost.'],
  [[run('code', null, { total_tokens: 500 })], 'Code won: it scored as well as eager, with 50% fewer tokens.'],
  [[run('code', 1, { pass_rate: 0.99, score: 99.5 })], 'Eager won: it passed the most prompts.'],
  [[run('code', 1, { score: 99 })], 'Eager won: it scored best, at 100.0.'],
  [[run('code', 9), run('deferred', 20)], 'No winner: code and eager scored alike, within 10% of each other in cost.'],
  [[run('code', 1, { status: 'running' })], 'No winner: not every run is complete.'],
])('the winner is the cheapest of the best: %#', (siblings, headline) => {
  const { winner, ...said } = compareLoading([run(null, 10), ...siblings]) ?? {};
  expect(said).toMatchObject({ headline });
  expect(winner).toBe(/^(\w+) won/.exec(headline)?.[1].toLowerCase() ?? null);
});

test('a main run whose connectors load in different ways stands for none of them', () => {
  const main = run(null, 10, { connector_loads: { a: 'eager', b: 'code' } });
  expect(compareLoading([main, run('code', 1)])).toBeNull();
  expect(compareLoading([main, run('code', 1), run('eager', 5)])?.rows.map(({ run_id }) => run_id)).toEqual([
    'eager',
    'code',
  ]);
});
