import { expect, it } from 'vitest';
import { backoffMs, requestedDelayMs } from './retry-delay';

const NOW = Date.parse('2027-01-01T00:00:00Z');

it.each([
  [{ 'retry-after': '2' }, '', 2000],
  [{ 'retry-after': '0' }, '', 0],
  [{ 'retry-after': '2', 'retry-after-ms': '1500' }, '', 1500],
  [{ 'retry-after': 'Fri, 01 Jan 2027 00:00:07 GMT' }, '', 7000],
  [{ 'retry-after': 'Thu, 31 Dec 2026 00:00:00 GMT' }, '', 0],
  [{}, '{"error":{"details":[{"retryDelay": "3.5s"}]}}', 3500],
  [{ 'retry-after': 'soon' }, '', null],
  [{}, '', null],
])('reads %j %s as a wait of %s ms', (headers, body, delay) => {
  expect(requestedDelayMs(headers, body, NOW)).toBe(delay);
});

it('backs off by doubling, up to a ceiling', () => {
  expect([0, 1, 2, 20].map((attempt) => backoffMs(attempt, 0))).toEqual([500, 1000, 2000, 20_000]);
});
