import { BUNDLED_SKILLS } from '@/core/clients/bundled-skills';

/** How many of a skill's latest loads its failure rate is taken from. */
export const LOADS_EXAMINED = 200;
export const LISTING_DAYS = 30;

export interface LoadFigures {
  loads: number;
  last_loaded_at: string;
  /** Of all calls of real traffic in which it was at work, as Costs has it. */
  cost_usd: number | null;
  tokens_per_load: number | null;
  cost_per_load_usd: number | null;
  /** The latest loads after which it was at work, and those in which it met a failure that is not routine. */
  examined: number;
  failed: number;
  /** The newest captures with such a failure. */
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

/** The skills that a team lists in vain. One with a bundled skill's name is the client's, unless it is among the team's `own`. */
export function unusedSkills(usage: SkillUsage[], own: string[]): SkillUsage[] {
  return usage.filter((skill) => isNeverLoaded(skill) && (!BUNDLED_SKILLS.has(skill.name) || own.includes(skill.name)));
}

export function failureRate(loaded: LoadFigures | null | undefined): number | null {
  return loaded?.examined ? loaded.failed / loaded.examined : null;
}

/** Null if it has no price. Undefined if there is no such cost, as for a skill that is only loaded along with another. */
export function costPerLoad(loaded: LoadFigures | null | undefined): number | null | undefined {
  return loaded?.examined ? loaded.cost_per_load_usd : undefined;
}
