import type { Actor } from '@/core/access/actor';
import { type Bar, COUNT_LIMIT } from '@/core/captures/counts';
import { barEdges, fillBars, type Point } from '@/core/captures/histogram';
import { DAY_MS, isTimeZone } from '@/core/time/time';
import type { Filters } from '@/services/captures/query/conditions';
import { BUCKET_MS } from '@/services/captures/rollups/rollup-layers';
import type { Bounds } from '@/services/time-range';
import { firstMatches } from './first-matches';
import { detailsOf, sumByTime } from './sum-rollups';

const LONGEST_BY_QUARTERS = 8 * DAY_MS;

const zoneOf = ({ tz }: Filters): string => (isTimeZone(tz) ? tz : 'UTC');

/**
 * The histogram's time range. With no `from` it starts at the oldest match. With no `to` it ends now, or at the newest
 * match if there is no `from` either.
 */
function extentOf({ from, to }: Bounds, oldest: Point, newest: Point): { from: number; to: number } {
  const last = newest.time + 1;
  const now = Math.max(last, Date.now());
  return { from: from ? +from : oldest.time, to: to ? Math.min(+to, now) : from ? now : last };
}

/** A histogram from single captures, newest first. If they are `capped`, it starts at the oldest that was counted. */
export function barsOfMatches(matches: Point[], capped: boolean, filters: Filters, bounds: Bounds): Bar[] {
  const [newest, oldest] = [matches[0], matches.at(-1)];
  if (!newest || !oldest) return [];
  const counted = capped ? { ...bounds, from: new Date(oldest.time) } : bounds;
  const range = { ...extentOf(bounds, oldest, newest), from: Number(counted.from ?? oldest.time) };
  return fillBars(barEdges(range, counted, zoneOf(filters)), matches.toReversed());
}

export async function barsOfRollups(actor: Actor, filters: Filters, bounds: Bounds, total: number): Promise<Bar[]> {
  if (total === 0) return [];
  const [[oldest], [newest]] = await Promise.all([
    firstMatches(actor, filters, { limit: 1, direction: '>' }),
    firstMatches(actor, filters, { limit: 1, direction: '<' }),
  ]);
  if (!newest || !oldest) return [];
  const range = extentOf(bounds, oldest, newest);
  // Totals by project, user and the like exist only per UTC day, so a long range with such a filter gets bars of whole
  // UTC days. Bars under 15 minutes have to be counted from single captures, so they are allowed only for few matches.
  const edges =
    detailsOf(filters).length > 0 && range.to - range.from > LONGEST_BY_QUARTERS
      ? barEdges(range, bounds, 'UTC', DAY_MS)
      : barEdges(range, bounds, zoneOf(filters), total > COUNT_LIMIT ? BUCKET_MS : 0);
  return fillBars(edges, await sumByTime(actor, filters, edges));
}
