import type { CostFilters } from '@/core/captures/filters';
import { DAY_MS } from '@/core/time/time';
import { HOUR_MS } from '@/core/time/time-range';

export const BUCKET_MS = 15 * 60_000;
export const LONGEST_MS = 16 * DAY_MS;

/** Every layer keeps team, model, traffic and failing. With all of these as well, it would grow as the captures do. */
export const DETAILS = ['project', 'user', 'origin', 'skill', 'server'] as const;

type Detail = (typeof DETAILS)[number];

/** The narrowest first. The last has all that the captures page counts by. */
const KEPT_TOGETHER: Detail[][] = [
  ['project', 'origin'],
  ['user'],
  ['skill'],
  ['server'],
  ['project', 'origin', 'user'],
];

/** A part of `cost_totals`: sums over buckets of one length, counted from 1970 in UTC. */
export interface Layer {
  id: number;
  ms: number;
  details: Detail[];
}

/** Longest first. Hours are there for charts by day, in zones whose day is not UTC's. Ids are stored: only append. */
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
