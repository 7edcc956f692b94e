import { expect, test } from 'vitest';
import { addDays } from '@/core/time/time-range';
import { budgetStatus } from './budget';
import { outlookOf, previousPeriod } from './periods';

const clock = { now: new Date('2026-04-10T12:00:00Z'), day: '2026-04-10', time: '12:00:00' };
const days = (first, count, cost_usd) =>
  Array.from({ length: count }, (_, n) => ({ day: addDays(first, n), cost_usd, unpriced: 0 }));

test.each([
  ['2026-03-29', '2026-03-31', { from: '2026-03-26', to: '2026-03-28' }],
  ['2026-03-01', '2026-03-31', { from: '2026-02-01', to: '2026-02-28' }],
  ['2026-04-04', undefined, { from: '2026-03-28', to: '2026-04-03T12:00:00' }],
  ['2026-04-04', '2026-12-31', { from: '2026-03-28', to: '2026-04-03T12:00:00' }],
  ['2026-04-10T11:00:00Z', undefined, { from: '2026-04-10T10:00:00.000Z', to: '2026-04-10T11:00:00.000Z' }],
  [undefined, '2026-03-31', null],
  ['2026-05-01', undefined, null],
  ['1970-01-01', undefined, null],
])('the period before %s to %s', (from, to, expected) => {
  const bounds = { from: from && new Date(from), to: to && new Date(addDays(to, 1)) };
  expect(previousPeriod({ from, to }, bounds, clock)).toEqual(expected);
});

test('steady spend forecasts a whole month of it, however short the history', () => {
  const today = days('2026-04-10', 1, 5);
  expect(outlookOf([...days('2026-03-27', 14, 10), ...today], clock)).toMatchObject({
    spent_usd: 95,
    forecast_usd: 300,
  });
  expect(outlookOf([...days('2026-04-08', 2, 10), ...today], clock).forecast_usd).toBe(230);
});

test('spend that has stopped forecasts no more', () => {
  expect(outlookOf(days('2026-04-01', 2, 10), clock).forecast_usd).toBe(20);
  expect(outlookOf([], clock).forecast_usd).toBe(0);
});

test('a threshold is reached exactly at its amount', () => {
  const reached = (spent_usd) => budgetStatus({ monthly_usd: 0.7, thresholds: [10, 100] }, { spent_usd }).reached;
  expect([0.069, 0.07, 0.7].map(reached)).toEqual([null, 10, 100]);
});
