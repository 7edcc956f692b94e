import fc from 'fast-check';
import { expect, it } from 'vitest';
import { direction, estimateMean, estimateShare } from '@/core/skills/intervals';
import { compareUse, figuresOf } from './version-use';

const use = (version, count, load) => {
  const plain = { team: 't', calls: 2, cost_usd: 1, failure: null, causes: [], signals: [] };
  const outcomes = Array.from({ length: count }, (_, at) => ({ ...plain, session: `s${at}`, ...load?.(at) }));
  return { version, loads: count, ...figuresOf(outcomes) };
};

it("gives Wilson's interval for sessions of one load, and none narrower for more loads in the same sessions", () => {
  const sessions = Array.from({ length: 20 }, (_, at) => [at < 5]);
  const { interval } = estimateShare(sessions);
  expect(interval.map((end) => end.toFixed(4))).toEqual(['0.1119', '0.4687']);
  expect(estimateShare(sessions.map(([failed]) => Array(9).fill(failed))).interval).toEqual(interval);
});

it('keeps each estimate inside its interval, and finds opposite directions for opposite orders', () => {
  const costs = fc.array(fc.array(fc.nat(500), { minLength: 1, maxLength: 4 }), { minLength: 5, maxLength: 20 });
  const estimates = (sessions) => [
    estimateMean(sessions),
    estimateShare(sessions.map((own) => own.map((cost) => cost > 99))),
  ];
  fc.assert(
    fc.property(costs, costs, (first, second) => {
      for (const [at, one] of estimates(first).entries()) {
        const other = estimates(second)[at];
        expect(one.interval[0] >= 0 && one.interval[0] <= one.value && one.value <= one.interval[1]).toBe(true);
        expect(direction(other, one)).toBe({ up: 'down', down: 'up', unclear: 'unclear' }[direction(one, other)]);
      }
    }),
    { seed: 17 },
  );
});

it('covers the mean of long-tailed costs about 95 times in 100', () => {
  let state = 17;
  const exponential = () => {
    state = (state * 48_271) % 2_147_483_647;
    return -Math.log(state / 2_147_483_647);
  };
  const intervals = Array.from(
    { length: 1000 },
    () => estimateMean(Array.from({ length: 12 }, () => [exponential()])).interval,
  );
  const covered = intervals.filter(([low, high]) => low <= 1 && 1 <= high).length;
  expect(covered).toBeGreaterThan(915);
  expect(covered).toBeLessThan(980);
});

it('compares two versions in words, and says when loads are too few', () => {
  const failing = use(3, 20, (at) => (at < 15 ? { failure: 'id', causes: ['disk', 'lock', 'lock'] } : {}));
  expect(failing.causes).toMatchObject([
    { id: 'lock', loads: 15 },
    { id: 'disk', loads: 15 },
  ]);
  const { title, sentences } = compareUse([failing, use(4, 20)], 3, 4);
  expect(title).toBe('v4 does better than v3');
  expect(sentences).toContain('The share of loads with a failure fell from 75% to 0%.');
  expect(compareUse([failing, use(4, 20, () => ({ cost_usd: 3 }))], 3, 4).verdict).toBe('mixed');
  expect(compareUse([use(3, 6, (at) => (at ? {} : { signals: ['declined'] })), use(4, 6)], 3, 4).verdict).toBe(
    'no_clear_change',
  );
  expect(compareUse([failing, use(4, 30, () => ({ session: 'one' }))], 3, 4)).toMatchObject({
    verdict: 'too_few',
    sentences: ['v3 has 20 loads in 20 sessions, and v4 has 30 loads in 1 session. Each needs 5 sessions.'],
  });
});
