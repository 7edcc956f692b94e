import { DAY_MS, wallClock } from '@/core/time/time';
import { HOUR_MS } from '@/core/time/time-range';
import type { Bar, MatchCount } from './counts';

export type Point = MatchCount & { time: number };

export const MOST_BARS = 96;
const FEWEST_BARS = 24;

interface Range {
  from: number;
  to: number;
}

const WEEK_MS = 7 * DAY_MS;
/** 1970 began on a Thursday, and weeks begin on Mondays. */
const FIRST_MONDAY = 4 * DAY_MS;

const STEPS = [
  ...[1, 5, 15, 60, 300, 900, 1800].map((seconds) => seconds * 1000),
  ...[1, 3, 6, 12, 24, 48].map((hours) => hours * HOUR_MS),
];

/** The shortest round length, of at least `grain`, that covers a span in few enough bars. */
function barLength(span: number, grain: number): number {
  // A span that begins and ends within a bar needs one more, and a change of clocks another.
  const least = Math.max(span / (MOST_BARS - 2), grain);
  return STEPS.find((step) => step >= least) ?? Math.ceil(least / WEEK_MS) * WEEK_MS;
}

function offsetAt(instant: number, zone: string): number {
  const { day, time } = wallClock(instant, zone);
  return Date.parse(`${day}T${time}Z`) - Math.floor(instant / 1000) * 1000;
}

/**
 * The edges of bars that cover a range and stay within `limits`. They are at round times on the zone's clock, so that
 * a day's bar is that day even when it has 23 hours. No whole bar is shorter than `grain`.
 */
export function barEdges(range: Range, limits: { from?: Date; to?: Date }, zone: string, grain: number = 0): number[] {
  const step = barLength(range.to - range.from, grain);
  // A file without times is stored within a second, which would make one bar as wide as the page.
  const from = Math.max(Math.min(range.from, range.to - FEWEST_BARS * step), Number(limits.from ?? 0));
  const offset = offsetAt(from, zone);
  const instantOf = (local: number): number =>
    local - (step > HOUR_MS ? offsetAt(local - offsetAt(local - offset, zone), zone) : offset);
  let local = Math.floor((from + offset - FIRST_MONDAY) / step) * step + FIRST_MONDAY;
  let last = Math.max(Math.min(instantOf(local), from), Number(limits.from ?? 0));
  const edges = [last];
  while (last < range.to) {
    local += step;
    last = Math.max(last, Math.min(instantOf(local), Number(limits.to ?? Number.POSITIVE_INFINITY)));
    if (last !== edges.at(-1)) edges.push(last);
  }
  return edges;
}

/** Sums points, which are in order of time, into the bars between the edges. */
export function fillBars(edges: number[], points: Point[]): Bar[] {
  const bars = edges
    .slice(1)
    .map((to, index) => ({ from: edges[index] ?? to, to, captures: 0, failing: 0, routine: 0 }));
  let at = 0;
  for (const { time, captures, failing, routine } of points) {
    while (time >= (bars[at]?.to ?? Number.POSITIVE_INFINITY)) at++;
    const bar = bars[at];
    if (!bar) break;
    bar.captures += captures;
    bar.failing += failing;
    bar.routine += routine;
  }
  return bars;
}
