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
  [{}, 'Rate limit reached. Please try again in 1m2.5s. Visit', 62_500],
  [{}, 'Please try again in 20ms.', 20],
  [{}, 'Please retry after 12 seconds. Please go here', 12_000],
  [{}, 'Please try again in 3 moons', null],
  [{ 'x-ratelimit-remaining-tokens': '0', 'x-ratelimit-reset-tokens': '6m0s' }, '', 360_000],
  [{ 'x-ratelimit-remaining-requests': '9', 'x-ratelimit-reset-requests': '1s' }, '', null],
  [
    { 'anthropic-ratelimit-tokens-remaining': '0', 'anthropic-ratelimit-tokens-reset': '2027-01-01T00:00:09Z' },
    '',
    9000,
  ],
  [{ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(NOW + 8000) }, '', 8000],
  [{ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(NOW / 1000 + 8) }, '', 8000],
  [{ 'x-ratelimit-remaining-tokens': '-1', 'x-ratelimit-reset-tokens': '0' }, '', null],
  [{ 'retry-after': 'soon' }, '', null],
  [{}, '', null],
])('reads %j %s as a wait of %s ms', (headers, body, delay) => {
  expect(requestedDelayMs(headers, body, NOW)).toBe(delay);
});

it('backs off by doubling, up to a ceiling', () => {
  expect([0, 1, 2, 20].map((attempt) => backoffMs(attempt, 0))).toEqual([500, 1000, 2000, 20_000]);
});
