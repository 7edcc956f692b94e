import { sum } from '@/core/arithmetic';

export const FACETS = ['team', 'model', 'project', 'user', 'origin'] as const;
export type Facet = (typeof FACETS)[number];

/** Where the rollups cannot answer, only the newest so many matches are counted. */
export const COUNT_LIMIT = 2000;
export const SEARCH_COUNT_LIMIT = 500;

export interface MatchCount {
  captures: number;
  failing: number;
  /** Those of the failing ones whose failure is ordinary work. */
  routine: number;
}

/** `value` is null for the captures that have none. */
export type Group = MatchCount & { value: string | null };

export interface FacetCounts {
  /** The commonest first. */
  values: { value: string; captures: number }[];
  /** Counting stopped at the limit, so each count is a floor. */
  capped: boolean;
}

/** `from` is inclusive and `to` is not, both in milliseconds since 1970. */
export interface Bar extends MatchCount {
  from: number;
  to: number;
}

/** Each facet, and the outcome, is counted under every filter but its own. */
export interface CaptureCounts extends MatchCount {
  capped: boolean;
  outcome: MatchCount & { capped: boolean };
  facets: Record<Facet, FacetCounts>;
  histogram: Bar[];
}

export function totalOf(counts: MatchCount[]): MatchCount {
  const total = (name: keyof MatchCount): number => sum(counts.map((count) => count[name]));
  return { captures: total('captures'), failing: total('failing'), routine: total('routine') };
}

const MOST_VALUES = 500;

export function commonest(groups: Group[]): FacetCounts['values'] {
  return groups
    .flatMap(({ value, captures }) => (value === null ? [] : { value, captures }))
    .sort((a, b) => b.captures - a.captures || (a.value < b.value ? -1 : 1))
    .slice(0, MOST_VALUES);
}
