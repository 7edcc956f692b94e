import { DAY_MS, wallClock } from './time';

export const RANGE_LABELS = {
  hour: 'Last hour',
  today: 'Today',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
  month: 'This month',
  '90d': 'Last 90 days',
  all: 'All time',
} as const;

export type RangePreset = keyof typeof RANGE_LABELS;

export const HOUR_MS = 3_600_000;

/** Calendar days have no zone, so counting them in UTC is exact even where clocks change. */
export function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

export function daysBetween(first: string, last: string): number {
  return (Date.parse(last) - Date.parse(first)) / DAY_MS;
}

/** Where a preset begins: a day of the zone's calendar (today counts as one), an instant, or nowhere. */
export function presetStart(preset: RangePreset, zone: string, now: number): string | undefined {
  const today = wallClock(now, zone).day;
  const starts: Record<RangePreset, string | undefined> = {
    hour: new Date(now - HOUR_MS).toISOString(),
    today,
    '7d': addDays(today, -6),
    '30d': addDays(today, -29),
    month: `${today.slice(0, 8)}01`,
    '90d': addDays(today, -89),
    all: undefined,
  };
  return starts[preset];
}
