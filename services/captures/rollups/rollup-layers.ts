import type { CostFilters } from '@/core/captures/filters';
import { DAY_MS } from '@/core/time/time';
import { HOUR_MS } from '@/core/time/time-range';

export const BUCKET_MS = 15 * 60_000;
export const LONGEST_MS = 16 * DAY_MS;

/**
 * Labels that only some layers are grouped by. All layers have team, model, traffic, failing and routine. One that had
 * all of these too would have nearly as many rows as there are captures.
 */
export const DETAILS = ['project', 'user', 'origin', 'skill', 'server'] as const;

type Detail = (typeof DETAILS)[number];

/** The combinations of details that have layers, smallest first. The last has all the facets of the captures page. */
const KEPT_TOGETHER: Detail[][] = [
  ['project', 'origin'],
  ['user'],
  ['skill'],
  ['server'],
  ['project', 'origin', 'user'],
];

/**
 * One resolution of the table `cost_totals`: sums per time bucket of `ms`, counted from 1970 in UTC, and per `details`.
 */
export interface Layer {
  id: number;
  ms: number;
  details: Detail[];
}

/**
 * Longest bucket first. Hourly layers serve charts by day in time zones other than UTC. A layer's id is its index and
 * is stored in the database, so only add to the end.
 */
export const LAYERS: Layer[] = [
  ...[LONGEST_MS, DAY_MS, 4 * HOUR_MS, HOUR_MS].map((ms) => ({ ms, details: [] as Detail[] })),
  ...KEPT_TOGETHER.flatMap((details) => [LONGEST_MS, DAY_MS].map((ms) => ({ ms, details }))),
].map((layer, id) => ({ id, ...layer }));

/** The narrowest layers that have all of these labels, longest first. There may be none. */
export function layersWith(labels: readonly string[]): Layer[] {
  const wanted = DETAILS.filter((name) => labels.includes(name));
  const fit = LAYERS.find(({ details }) => wanted.every((name) => details.includes(name)));
  return LAYERS.filter(({ details }) => details.join() === fit?.details.join());
}

/** The details that the filters ask about. */
export function labelsOf(filters: Partial<CostFilters>): string[] {
  return DETAILS.filter((name) => filters[name] || filters.without?.some((missing) => missing === name));
}
