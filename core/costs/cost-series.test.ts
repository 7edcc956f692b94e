import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { CostRow } from '@/core/captures/views';
import { addDays, presetStart } from '@/core/time/time-range';
import { costSeries } from './cost-series';

const row = (day: string, team: string, cost_usd: number | null) => ({ day, team, cost_usd }) as CostRow;
const byTeam = (rows: CostRow[], span: string[] = []) => costSeries(rows, { stack: 'team', measure: 'cost', span });

describe('costSeries', () => {
  it('gives idle days an empty bar, and leaves unpriced usage out', () => {
    const chart = byTeam(
      [row('2026-02-28', 'a', 1), row('2026-02-28', 'b', 2), row('2026-03-01', 'c', null)],
      ['2026-03-02'],
    );
    expect(chart.series.map(({ name }) => name)).toEqual(['b', 'a']);
    expect(chart.points).toEqual([
      { start: '2026-02-28', values: [2, 1] },
      { start: '2026-03-01', values: [0, 0] },
      { start: '2026-03-02', values: [0, 0] },
    ]);
  });

  it('groups a long range by weeks that start on Monday', () => {
    const chart = byTeam([row('2026-01-04', 'a', 1), row('2026-08-01', 'a', 1)]);
    expect([chart.period, chart.points[0]?.start]).toEqual(['week', '2025-12-29']);
  });

  it('does not fill the decades after a stray timestamp', () => {
    expect(byTeam([row('1970-01-01', 'a', 1), row('2026-08-09', 'a', 1)]).points).toHaveLength(2);
  });

  it('adds up to the rows, whatever the period and however many teams', () => {
    const entries = fc.array(fc.tuple(fc.nat(900), fc.nat(12), fc.nat(1000)));
    const addsUp = fc.property(entries, (list) => {
      const chart = byTeam(list.map(([day, team, cost]) => row(addDays('2025-01-01', day), `${team}`, cost)));
      const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
      expect(sum(chart.series.map(({ total }) => total))).toBe(sum(list.map(([, , cost]) => cost)));
      for (const [place, { total }] of chart.series.entries()) {
        expect(sum(chart.points.map(({ values }) => values[place] ?? 0))).toBe(total);
      }
    });
    fc.assert(addsUp, { seed: 1 });
  });
});

describe('presetStart', () => {
  it("counts back from the zone's own today", () => {
    const now = Date.parse('2026-02-28T19:00:00Z');
    expect(presetStart('7d', 'UTC', now)).toBe('2026-02-22');
    expect(presetStart('7d', 'Asia/Kathmandu', now)).toBe('2026-02-23');
    expect(presetStart('month', 'Asia/Kathmandu', now)).toBe('2026-03-01');
  });
});
