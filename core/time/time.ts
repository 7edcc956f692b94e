export type Instant = string | number | Date;

export const DAY_MS = 86_400_000;

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'] as const;
const clocks = new Map<string, Intl.DateTimeFormat>();

function clockOf(zone: string): Intl.DateTimeFormat {
  const clock =
    clocks.get(zone) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone: zone,
      hourCycle: 'h23',
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
      hour: '2-digit',
      minute: '2-digit',
      second: '2-digit',
    });
  // Zone names come from cookies and may be spelt in any case, so there is no natural end to them.
  if (clocks.size >= 100) clocks.clear();
  clocks.set(zone, clock);
  return clock;
}

export function isTimeZone(zone: string): boolean {
  try {
    clockOf(zone);
    return true;
  } catch {
    return false;
  }
}

/**
 * What a calendar and a clock in the zone show: `2026-08-04` and `14:05:09`.
 * Only the digits come from Intl, since Node and browsers disagree on its names and spaces.
 */
export function wallClock(instant: Instant, zone: string): { day: string; time: string } {
  const parts = clockOf(zone).formatToParts(new Date(instant));
  const { year = '', month, day, hour, minute, second } = Object.fromEntries(parts.map((p) => [p.type, p.value]));
  return { day: `${year.padStart(4, '0')}-${month}-${day}`, time: `${hour}:${minute}:${second}` };
}

/** `2026-08-04` as `Aug 4` */
export function formatMonthDay(day: string): string {
  const [, month, date] = day.split('-');
  return `${MONTHS[Number(month) - 1]} ${Number(date)}`;
}

/** `2026-08-04` as `Aug 4, 2026` */
export function formatDay(day: string): string {
  return `${formatMonthDay(day)}, ${day.split('-')[0]}`;
}

/** `Aug 4, 2026, 14:05:09` */
export function formatDateTime(instant: Instant, zone: string): string {
  const { day, time } = wallClock(instant, zone);
  return `${formatDay(day)}, ${time}`;
}

/** Within this much of today, a month and a day are not mistaken for a date to come. */
const RECENT_MS = 180 * DAY_MS;

/** `Aug 4, 14:05` if it is recent, else `Aug 4, 2025` */
export function formatShortTime(instant: Instant, zone: string, now: Instant): string {
  const { day, time } = wallClock(instant, zone);
  const age = new Date(now).getTime() - new Date(instant).getTime();
  return age < RECENT_MS && age > -DAY_MS ? `${formatMonthDay(day)}, ${time.slice(0, 5)}` : formatDay(day);
}

/** `2026-08-04` as `Aug 2026` */
export function formatMonth(day: string): string {
  const [year, month] = day.split('-');
  return `${MONTHS[Number(month) - 1]} ${year}`;
}
