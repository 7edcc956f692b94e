import type { PassCount } from './pass-count';
import { mostlyPassed } from './pass-count';
import type { PlannedPrompt } from './run';

export const GRID_FILTERS = ['failing', 'changed', 'flaky'] as const;
export type GridFilter = 'all' | (typeof GRID_FILTERS)[number];

/** One prompt in one run. With no `trials`, all of them errored. */
export interface GridCell extends PassCount {
  /** A trial that failed, if there is one. */
  capture_id: string;
}

export interface GridRow extends PlannedPrompt {
  /** One for each run; null where the run lacks the prompt. */
  cells: Array<GridCell | null>;
}

export interface PromptStanding {
  id: string;
  /** In the newest run that scored it. */
  failing: boolean;
  /** It passed in one run and failed in another. */
  changed: boolean;
  /** It has both passed and failed with the same model and skill versions, within a run or across runs. */
  flaky: boolean;
}

/** `runs` are those that have the prompt, oldest first, each with its `setupKey`. */
export function standingOf(id: string, runs: Array<PassCount & { setup: string }>): PromptStanding {
  const scored = runs.filter(({ trials }) => trials > 0);
  const outcomes = scored.map(mostlyPassed);
  const passedWith = new Set(scored.filter(({ passed }) => passed > 0).map(({ setup }) => setup));
  return {
    id,
    failing: outcomes.at(-1) === false,
    changed: new Set(outcomes).size > 1,
    flaky: scored.some(({ setup, passed, trials }) => passed < trials && passedWith.has(setup)),
  };
}

/** Prompts that have just broken come first, then the other failing, changed and flaky ones. */
export function mostPressingFirst(standings: PromptStanding[]): PromptStanding[] {
  const urgency = ({ failing, changed, flaky }: PromptStanding): number => 4 * +failing + 2 * +changed + +flaky;
  const naturally = new Intl.Collator('en', { numeric: true }).compare;
  return standings.toSorted((a, b) => urgency(b) - urgency(a) || naturally(a.id, b.id));
}
