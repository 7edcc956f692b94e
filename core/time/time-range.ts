import { DAY_MS, isTimeZone, wallClock } from './time';

export const RANGE_LABELS = {
  hour: 'Last hour',
  today: 'Today',
  '7d': 'Last 7 days',
  '30d': 'Last 30 days',
  month: 'This month',
  'last-month': 'Last month',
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

/** The day that a zone's calendar shows at an instant. The zone may be an offset; one that is unknown counts as UTC. */
export function dayIn(instant: number, zone: string): string {
  // A `+` that was not escaped in a URL arrives as a space.
  const [, sign, hours, minutes] = /^([+ -])(\d\d):(\d\d)$/.exec(zone) ?? [];
  if (!sign) return wallClock(instant, isTimeZone(zone) ? zone : 'UTC').day;
  const offset = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  return wallClock(instant + offset, 'UTC').day;
}

export const monthStart = (day: string): string => `${day.slice(0, 8)}01`;

/** Where a preset begins: a day of the zone's calendar (today counts as one), an instant, or nowhere. */
export function presetStart(preset: RangePreset, zone: string, now: number): string | undefined {
  const today = dayIn(now, zone);
  const starts: Record<RangePreset, string | undefined> = {
    hour: new Date(now - HOUR_MS).toISOString(),
    today,
    '7d': addDays(today, -6),
    '30d': addDays(today, -29),
    month: monthStart(today),
    'last-month': monthStart(addDays(monthStart(today), -1)),
    '90d': addDays(today, -89),
    all: undefined,
  };
  return starts[preset];
}

/** The last day of a preset that does not run up to now. */
export function presetEnd(preset: RangePreset, zone: string, now: number): string | undefined {
  return preset === 'last-month' ? addDays(monthStart(dayIn(now, zone)), -1) : undefined;
}

/** A range as part of a file's name, such as `2026-12-01-to-2026-12-31`. One that is still running ends today. */
export function rangeInName({ from, to, tz }: { from?: string; to?: string; tz: string }, now: number): string {
  const end = to ?? dayIn(now, tz);
  return `${from ?? 'all-time'}-to-${end}`.replace(/(T\d\d):(\d\d)(:[\d.]+)?/g, '$1$2').replaceAll(':', '');
}
