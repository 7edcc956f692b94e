import fc from 'fast-check';
import { expect, it } from 'vitest';
import { sum } from '@/core/arithmetic';
import { planRetries } from './retry-plan';

/** The waits of a call that meets the same failure until it gives up. */
function waits(max_retries, hint, traffic = { served: 0, is_stalled: false }, jitter = 0) {
  const next = planRetries(max_retries, traffic);
  const all: number[] = [];
  for (let wait = next(hint, jitter); wait !== null; wait = next(hint, jitter)) all.push(wait + (hint.after_ms ?? 0));
  return all;
}

const LIMITED = { after_ms: null, is_rate_limit: true };

it("outwaits a minute's rate limit that comes with no hint, but not a fault", () => {
  expect(sum(waits(3, LIMITED, undefined, 0.5))).toBeGreaterThan(60_000);
  expect(waits(3, { after_ms: null, is_rate_limit: false })).toEqual([500, 1000, 2000]);
});

it('waits as it is told, and longer once that has proved too short', () => {
  expect(waits(2, { ...LIMITED, after_ms: 20 })).toEqual([20, 20, 520, 1020, 2020, 4020]);
});

it('keeps its place for as long as other calls are served', () => {
  const traffic = { served: 0, is_stalled: false };
  const next = planRetries(1, traffic);
  for (; traffic.served < 50; traffic.served++) expect(next({ ...LIMITED, after_ms: 100 }, 0)).toBe(0);
});

it('does not wait out again a limit that one call has waited out in vain', () => {
  const traffic = { served: 0, is_stalled: false };
  expect([waits(3, LIMITED, traffic).length, waits(3, LIMITED, traffic).length]).toEqual([9, 3]);
});

it('always gives up, and never retries under max_retries: 0', () => {
  const hint = fc.record({ after_ms: fc.option(fc.nat(600_000)), is_rate_limit: fc.boolean() });
  fc.assert(
    fc.property(fc.nat(20), hint, (retries, failure) => waits(retries, failure).length <= 3 * retries),
    { seed: 1 },
  );
});
