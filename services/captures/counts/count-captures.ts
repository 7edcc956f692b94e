import type { Actor } from '@/core/access/actor';
import {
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
import { groupBy } from '@/core/group-by';
import type { Filters } from '@/services/captures/query/conditions';
import { parseTeamInput } from '@/services/team-named';
import { resolveRange } from '@/services/time-range';
import { barsOfMatches, barsOfRollups } from './draw-bars';
import { firstMatches, type Match } from './first-matches';
import { rollupsCover, sumByFacet } from './sum-rollups';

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
    countBy('team', { ...filters, failing: undefined }),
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
