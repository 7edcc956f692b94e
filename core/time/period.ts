import { formatDay, formatMonthDay, type Instant, wallClock } from './time';

const MIDNIGHT = '00:00:00';

/** `Aug 4, 2026`, `Aug 3 – Aug 9, 2026` or `Aug 4, 2026, 14:00 – 15:00`. The period ends just before `to`. */
export function formatPeriod(from: Instant, to: Instant, zone: string): string {
  const [start, end] = [wallClock(from, zone), wallClock(to, zone)];
  const lastDay = wallClock(+new Date(to) - 1, zone).day;
  if (start.time === MIDNIGHT && end.time === MIDNIGHT) {
    if (start.day === lastDay) return formatDay(lastDay);
    const sameYear = start.day.slice(0, 4) === lastDay.slice(0, 4);
    return `${(sameYear ? formatMonthDay : formatDay)(start.day)} – ${formatDay(lastDay)}`;
  }
  const digits = start.time.endsWith(':00') && end.time.endsWith(':00') ? 5 : 8;
  const endDay = start.day === lastDay ? '' : `${formatDay(end.day)}, `;
  return `${formatDay(start.day)}, ${start.time.slice(0, digits)} – ${endDay}${end.time.slice(0, digits)}`;
}
