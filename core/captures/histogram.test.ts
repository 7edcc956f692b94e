import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatPeriod } from '@/core/time/period';
import { totalOf } from './counts';
import { barEdges, fillBars, MOST_BARS } from './histogram';

const ZONES = ['UTC', 'Europe/Paris', 'America/Santiago', 'Asia/Kathmandu', 'Australia/Lord_Howe', 'Pacific/Apia'];
const DAY = 86_400_000;

test('bars tile the range, keep within its limits, and hold each point once', () => {
  const cases = fc.record({
    from: fc.integer({ min: Date.UTC(2010, 0), max: Date.UTC(2028, 0) }),
    span: fc.integer({ min: 0, max: 42 }).map((power) => Math.ceil(1.93 ** power)),
    zone: fc.constantFrom(...ZONES),
    limited: fc.boolean(),
    shares: fc.array(fc.double({ min: 0, max: 0.999, noNaN: true })),
  });
  const property = fc.property(cases, ({ from, span, zone, limited, shares }) => {
    const to = from + span;
    const points = shares.map((share) => ({ time: from + Math.floor(share * span), captures: 2, failing: 1 }));
    const edges = barEdges({ from, to }, limited ? { from: new Date(from), to: new Date(to) } : {}, zone);
    const bars = fillBars(
      edges,
      points.toSorted((a, b) => a.time - b.time),
    );
    expect(bars.length).toBeLessThanOrEqual(MOST_BARS);
    if (limited) expect([edges[0], edges.at(-1)]).toEqual([from, to]);
    for (const bar of bars) {
      expect(bar.to).toBeGreaterThan(bar.from);
      expect(bar).toMatchObject(totalOf(points.filter(({ time }) => time >= bar.from && time < bar.to)));
    }
    expect(totalOf(bars)).toEqual(totalOf(points));
  });
  fc.assert(property, { seed: 9, numRuns: 60 });
});

test('a day is a bar, also when the clocks change on it, and weeks begin on Mondays', () => {
  const from = Date.parse('2026-03-01T12:00:00Z');
  const named = (days) =>
    fillBars(barEdges({ from, to: from + days * DAY }, {}, 'Europe/Paris'), []).map((bar) => ({
      name: formatPeriod(bar.from, bar.to, 'Europe/Paris'),
      hours: (bar.to - bar.from) / 3_600_000,
    }));
  expect(named(60)).toContainEqual({ name: 'Mar 29, 2026', hours: 23 });
  expect(named(400)[0].name).toBe('Feb 23 – Mar 1, 2026');
  expect(named(3)[0].name).toBe('Mar 1, 2026, 13:00 – 14:00');
});

test('captures of one moment are one bar among many', () => {
  const from = Date.UTC(2026, 0);
  expect(barEdges({ from, to: from + 1 }, {}, 'UTC').length).toBeGreaterThan(20);
});
