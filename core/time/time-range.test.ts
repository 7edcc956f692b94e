import { expect, test } from 'vitest';
import { presetEnd, presetStart, rangeInName } from './time-range';

test.each([
  ['2027-01-03T00:00:00Z', 'UTC', '2026-12-01', '2026-12-31'],
  ['2028-03-31T12:00:00Z', 'UTC', '2028-02-01', '2028-02-29'],
  ['2027-01-01T02:00:00Z', 'America/New_York', '2026-11-01', '2026-11-30'],
  ['2026-12-31T18:15:00Z', '+05:45', '2026-12-01', '2026-12-31'],
  ['2027-01-01T02:00:00Z', '-03:00', '2026-11-01', '2026-11-30'],
])('last month at %s in %s', (now, zone, ...days) => {
  expect([presetStart, presetEnd].map((end) => end('last-month', zone, Date.parse(now)))).toEqual(days);
});

test.each([
  [{ from: '2026-12-01', to: '2026-12-31' }, '2026-12-01-to-2026-12-31'],
  [{ from: '2026-12-01' }, '2026-12-01-to-2027-01-03'],
  [{}, 'all-time-to-2027-01-03'],
  [{ from: '2027-01-02T22:30:05.120Z' }, '2027-01-02T2230Z-to-2027-01-03'],
])('%o in the name of a file', (range, name) => {
  expect(rangeInName({ ...range, tz: 'Asia/Tokyo' }, Date.parse('2027-01-02T23:30:00Z'))).toBe(name);
});
