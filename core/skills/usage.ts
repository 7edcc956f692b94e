/** How many of a skill's latest loads its failure rate and cost are taken from. */
export const LOADS_EXAMINED = 200;
export const LISTING_DAYS = 30;

export interface LoadFigures {
  loads: number;
  last_loaded_at: string;
  /** The latest loads, which the figures below describe. */
  examined: number;
  failed: number;
  /** Means over a load and the calls that follow it, up to the answer. */
  tokens_per_load: number | null;
  cost_per_load_usd: number | null;
  /** The newest captures in which such work failed. */
  failing_captures: string[];
}

/** Estimates for the latest `LISTING_DAYS` of traffic, scaled up from a sample of its calls. */
export interface ListingFigures {
  calls: number;
  /** Of all calls of the teams that list it. */
  share: number;
  tokens: number;
  cost_usd: number | null;
}

export interface SkillUsage {
  name: string;
  loaded: LoadFigures | null;
  listed: ListingFigures | null;
}

/** Fewer calls than this say little of whether a skill is needed. */
const ENOUGH_CALLS = 10;

export function isNeverLoaded({ loaded, listed }: SkillUsage): boolean {
  return loaded === null && listed !== null && listed.calls >= ENOUGH_CALLS;
}

export function failureRate(loaded: LoadFigures | null | undefined): number | null {
  return loaded?.examined ? loaded.failed / loaded.examined : null;
}
