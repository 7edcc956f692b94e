import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatDuration } from '@/core/time/duration';
import { formatDateTime, formatShortTime } from '@/core/time/time';
import { formatUsd, usdColumn } from './money';
import { formatBytes, formatCount, formatDelta, formatPercentDelta, plural, UNKNOWN } from './number';

describe('formatUsd', () => {
  it.each([
    [0, '$0.00'],
    [1204.5, '$1,204.50'],
    [0.5, '$0.50'],
    [0.12003, '$0.1200'],
    [0.035, '$0.0350'],
    [0.03124, '$0.0312'],
    [0.0000423, '$0.000042'],
    [null, 'unpriced'],
  ])('writes %s as %s', (usd, text) => expect(formatUsd(usd)).toBe(text));

  it('writes a column to the same places', () => {
    const column = (...amounts) => amounts.map(usdColumn(amounts));
    expect(column(6.12, 0.3545, 0.0017, 0, null)).toEqual(['$6.12', '$0.35', '<$0.01', '$0.00', 'unpriced']);
    expect(column(0.3545, 0.12003, 0.0017)).toEqual(['$0.3545', '$0.1200', '$0.0017']);
  });

  it('stays within 5% of any cost above zero', () => {
    const near = fc.property(fc.double({ min: 1e-12, max: 1e9, noNaN: true }), (usd) => {
      expect(Math.abs(Number(formatUsd(usd).replace(/[$,]/g, '')) / usd - 1)).toBeLessThan(0.05);
    });
    fc.assert(near, { seed: 1 });
  });
});

describe('numbers', () => {
  it('keeps unknown apart from zero', () => {
    expect([formatCount(null), formatCount(Number.NaN), formatCount(0)]).toEqual([UNKNOWN, UNKNOWN, '0']);
  });

  it('signs a change, unless it rounds to nothing', () => {
    expect([formatDelta(6.8), formatDelta(-0.01), formatPercentDelta(-14.22)]).toEqual(['+6.8', '0.0', '-14.2%']);
  });

  it('names units', () => {
    expect([formatBytes(0), formatBytes(1536), formatBytes(5 * 2 ** 20)]).toEqual(['0 B', '1.5 KB', '5 MB']);
    expect([plural(1, 'capture'), plural(1200, 'capture')]).toEqual(['1 capture', '1,200 captures']);
  });
});

describe('formatDuration', () => {
  it.each([
    [840, '840 ms'],
    [999.7, '1.0 s'],
    [59_990, '1 min 0 s'],
    [4_320_000, '1 h 12 min'],
    [null, UNKNOWN],
  ])('writes %s as %s', (ms, text) => expect(formatDuration(ms)).toBe(text));
});

describe('times', () => {
  it('follows the zone across midnight and the new year', () => {
    expect(formatDateTime('2025-12-31T18:15:00Z', 'Asia/Kathmandu')).toBe('Jan 1, 2026, 00:00:00');
  });

  it('names the year only where the date could be mistaken', () => {
    expect(formatShortTime('2026-09-04T14:05:00Z', 'UTC', '2027-01-02')).toBe('Sep 4, 14:05');
    expect(formatShortTime('2026-04-10T14:05:00Z', 'UTC', '2027-01-02')).toBe('Apr 10, 2026');
    expect(formatShortTime('2025-09-04T14:05:00Z', 'UTC', '2026-12-01')).toBe('Sep 4, 2025');
  });
});
