import { sum } from '@/core/arithmetic';

export const TRENDS = ['new', 'growing', 'steady', 'stopped'] as const;
export type Trend = (typeof TRENDS)[number];

/** Counts by the number of their UTC day. */
export type DayCounts = ReadonlyMap<number, number>;

const RECENT_DAYS = 7;
const FEWEST_SESSIONS = 3;
const CHANCE = 0.05;

/**
 * How a cause has gone, by the sessions that met it and the team's captures on each day. Days without traffic do not
 * count, so neither a holiday nor the age of an import makes it stop. Null where there is too little to tell.
 */
export function trendOf(sessions: DayCounts, traffic: DayCounts): Trend | null {
  const days = [...traffic.keys()].sort((a, b) => a - b);
  const met = [...sessions.keys()];
  const [first, last] = [Math.min(...met), Math.max(...met)];
  if (days.length < 2 || met.length === 0) return null;
  const between = (counts: DayCounts, from: number, to: number = Infinity): number =>
    sum([...counts].flatMap(([day, count]) => (day >= from && day <= to ? count : [])));
  const total = sum([...sessions.values()]);

  // If it still came at its own rate, this is the chance that none of its sessions would fall in the traffic since.
  const [start, draws] = total > 1 ? [first, total - 1] : [-Infinity, 1];
  const silence = (between(traffic, start, last) / between(traffic, start)) ** draws;
  if (days.filter((day) => day > last).length >= 2 && silence < CHANCE) return 'stopped';

  const recent = days.at(-Math.min(RECENT_DAYS, Math.floor(days.length / 2))) ?? 0;
  if (first >= recent) return 'new';
  if (total < FEWEST_SESSIONS) return null;
  const share = between(traffic, recent) / between(traffic, -Infinity);
  const [seen, expected] = [between(sessions, recent), total * share];
  const isMore =
    seen >= FEWEST_SESSIONS && seen - expected > Math.max(2 * Math.sqrt(expected * (1 - share)), expected / 4);
  return isMore ? 'growing' : 'steady';
}
