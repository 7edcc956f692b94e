import fc from 'fast-check';
import { expect, test } from 'vitest';
import { totalsOf } from '@/core/context/findings/charges';
import { describeLongCalls } from '@/core/context/findings/long-context';
import { HOUR_MS } from '@/core/time/time-range';
import { seededRandom } from '@/demo/random';
import { auditFrom, summarizeAudit } from './team-audit';

test('a stored finding has the figures of its calls from any quarter of an hour, and from any moment of late', () => {
  const end = 24 * HOUR_MS;
  const random = seededRandom(7);
  const charges = Array.from({ length: 3000 }, (_, n) => ({
    time: Math.floor((n * end) / 3000),
    session: `s${random.between(0, 3)}`,
    project: n < 1500 ? random.pick(['a', null]) : 'a',
    priced: n % 50 > 0,
    calls: 2,
    tokens: random.between(1, 900),
    usd: random.between(1, 64) / 32,
    session_usd: random.between(1, 64) / 64,
    input_tokens: random.between(128_001, 900_000),
    surcharge_usd: random.between(0, 8) / 8,
    session_weight: 2,
  }));
  const finding = { kind: 'long_context', ...totalsOf(charges), ...describeLongCalls(charges), charges };
  const { audit, timeline } = JSON.parse(JSON.stringify(summarizeAudit([finding], [], end)));
  expect(timeline.charges[0].time.length).toBeLessThan(1000);

  const quarter = fc.nat(95).map((n) => (n * HOUR_MS) / 4);
  fc.assert(
    fc.property(fc.oneof(quarter, fc.integer({ min: end - 2 * HOUR_MS, max: end - 60_000 })), (from) => {
      const own = charges.filter(({ time }) => time >= from);
      expect(auditFrom(audit, timeline, from).items).toEqual([
        { kind: 'long_context', ...totalsOf(own), ...describeLongCalls(own) },
      ]);
    }),
    { seed: 1, numRuns: 40 },
  );
  expect(auditFrom(audit, timeline, end).items).toEqual([]);
});
