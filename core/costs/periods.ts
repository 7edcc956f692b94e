import { sum } from '@/core/arithmetic';
import type { CostRow } from '@/core/captures/views';
import { addDays, daysBetween, monthStart } from '@/core/time/time-range';

/** A moment, and what a zone's clocks show then: `2027-01-31` and `09:30:00`. */
export interface Clock {
  now: Date;
  day: string;
  time: string;
}

export interface Span {
  from: string;
  to: string;
}

export interface Outlook {
  /** The month's first day. */
  from: string;
  spent_usd: number;
  forecast_usd: number;
  unpriced: number;
}

const PACE_DAYS = 7;

const isDay = (moment: string): boolean => !moment.includes('T');

/**
 * The period of the same length just before a range, or the month before a whole month. Days are counted on the
 * calendar, as a clock change makes them unequal, and
 * a range that is still running is set against one that is cut at the same time of day.
 */
export function previousPeriod(asked: Partial<Span>, bounds: { from?: Date; to?: Date }, clock: Clock): Span | null {
  const [start, end] = [bounds.from?.getTime() ?? 0, Math.min(+(bounds.to ?? clock.now), +clock.now)];
  if (!asked.from || end <= start || end - start > start) return null;
  const last = asked.to ?? clock.day;
  if (!isDay(asked.from) || !isDay(last)) {
    return { from: new Date(2 * start - end).toISOString(), to: new Date(start).toISOString() };
  }
  const running = last >= clock.day;
  const days = daysBetween(asked.from, running ? clock.day : last) + 1;
  const eve = addDays(asked.from, -1);
  const isWholeMonth = !running && asked.from === monthStart(last) && addDays(last, 1).endsWith('-01');
  if (isWholeMonth) return { from: monthStart(eve), to: eve };
  return { from: addDays(asked.from, -days), to: running ? `${eve}T${clock.time}` : eve };
}

/** The days that `outlookOf` needs. The extra week tells a quiet spell from a history that has only just begun. */
export function outlookSpan({ day }: Clock): Span {
  return { from: addDays(day, -Math.max(daysBetween(monthStart(day), day), 2 * PACE_DAYS)), to: day };
}

/** The month so far, and at its end if the pace of the last week holds. A whole week evens out weekends. */
export function outlookOf(days: Pick<CostRow, 'day' | 'cost_usd' | 'unpriced'>[], clock: Clock): Outlook {
  const from = monthStart(clock.day);
  const since = (first: string): typeof days => days.filter(({ day }) => (day ?? '') >= first);
  const spent = (first: string): number => sum(since(first).map(({ cost_usd }) => cost_usd ?? 0));
  const elapsed = (first: string): number => daysBetween(first, `${clock.day}T${clock.time}Z`);

  const history = Math.max(0, ...days.map(({ day }) => daysBetween(day ?? clock.day, clock.day)));
  const paceFrom = addDays(clock.day, -Math.min(history, PACE_DAYS));
  const daysLeft = -elapsed(monthStart(addDays(from, 31)));
  return {
    from,
    spent_usd: spent(from),
    forecast_usd: spent(from) + (spent(paceFrom) / Math.max(1, elapsed(paceFrom))) * daysLeft,
    unpriced: sum(since(from).map(({ unpriced }) => unpriced)),
  };
}
