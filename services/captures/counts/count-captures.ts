import type { Actor } from '@/core/access/actor';
import {
  type Bar,
  type CaptureCounts,
  COUNT_LIMIT,
  commonest,
  FACETS,
  type Facet,
  type Group,
  SEARCH_COUNT_LIMIT,
  totalOf,
} from '@/core/captures/counts';
import { type CaptureFilters, captureFiltersSchema } from '@/core/captures/filters';
import { barEdges, fillBars, type Point } from '@/core/captures/histogram';
import { groupBy } from '@/core/group-by';
import { DAY_MS, isTimeZone } from '@/core/time/time';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import type { Filters } from '@/services/captures/query/conditions';
import { type Slice, timeOrder } from '@/services/captures/query/cursor';
import { narrowCaptures } from '@/services/captures/query/narrow-captures';
import { BUCKET_MS } from '@/services/captures/rollups/rollup-layers';
import { parseTeamInput } from '@/services/team-named';
import { type Bounds, resolveRange } from '@/services/time-range';
import { detailsOf, rollupsCover, sumByFacet, sumByTime } from './sum-rollups';

type Match = Point & Record<Facet, string | null>;

/** The newest or the oldest matches, each as a count of one. */
async function firstMatches(actor: Actor, filters: Filters, slice: Slice): Promise<Match[]> {
  const { timestamp, team, model, project, user, origin, failure_kind, routine } = captures;
  const rows = await db()
    .select({ timestamp, team, model, project, user, origin, failure_kind, routine })
    .from(captures)
    .where(await narrowCaptures(actor, filters, slice))
    .orderBy(timeOrder(slice.direction))
    .limit(slice.limit);
  return rows.map((row) => ({
    ...row,
    time: +row.timestamp,
    captures: 1,
    failing: Number(row.failure_kind !== null),
    routine: Number(row.routine),
  }));
}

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
function barsOfMatches(matches: Point[], capped: boolean, filters: Filters, bounds: Bounds): Bar[] {
  const [newest, oldest] = [matches[0], matches.at(-1)];
  if (!newest || !oldest) return [];
  const counted = capped ? { ...bounds, from: new Date(oldest.time) } : bounds;
  const range = { ...extentOf(bounds, oldest, newest), from: Number(counted.from ?? oldest.time) };
  return fillBars(barEdges(range, counted, zoneOf(filters)), matches.toReversed());
}

async function barsOfRollups(actor: Actor, filters: Filters, bounds: Bounds, total: number): Promise<Bar[]> {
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

/** A text search has a lower limit, since finding each of its matches may take reading many captures. */
const limitOf = ({ q }: Filters): number => (q?.trim() ? SEARCH_COUNT_LIMIT : COUNT_LIMIT);

/** How many captures match, by facet, outcome and time. It takes the filters of the list. */
export async function countCaptures(actor: Actor, query: CaptureFilters = {}): Promise<CaptureCounts> {
  const filters = await parseTeamInput(actor, captureFiltersSchema, query);
  const bounds = await resolveRange(filters);

  // A facet is counted without its own filter. Facets that have no filter set need the same query, so it runs once.
  const searches = new Map<string, Promise<Match[]>>();
  function newest(wanted: Filters): Promise<Match[]> {
    const key = JSON.stringify(wanted);
    const search = searches.get(key) ?? firstMatches(actor, wanted, { limit: limitOf(wanted), direction: '<' });
    searches.set(key, search);
    return search;
  }

  async function countBy(facet: Facet, wanted: Filters): Promise<{ groups: Group[]; capped: boolean }> {
    if (rollupsCover(wanted, facet)) return { groups: await sumByFacet(actor, wanted, bounds, facet), capped: false };
    const matches = await newest(wanted);
    const groups = [...groupBy(matches, (match) => match[facet])].map(([value, own]) => ({ value, ...totalOf(own) }));
    return { groups, capped: matches.length === limitOf(wanted) };
  }

  const [matching, outcome, facets] = await Promise.all([
    countBy('team', filters),
    countBy('team', { ...filters, failing: undefined, routine: undefined }),
    Promise.all(
      FACETS.map(async (facet) => {
        const { groups, capped } = await countBy(facet, { ...filters, [facet]: undefined });
        return [facet, { values: commonest(groups), capped }];
      }),
    ),
  ]);
  const total = totalOf(matching.groups);
  return {
    ...total,
    capped: matching.capped,
    outcome: { ...totalOf(outcome.groups), capped: outcome.capped },
    facets: Object.fromEntries(facets),
    histogram: rollupsCover(filters)
      ? await barsOfRollups(actor, filters, bounds, total.captures)
      : barsOfMatches(await newest(filters), matching.capped, filters, bounds),
  };
}
