import type { Tally } from '@/core/comparison/comparison';
import { mostlyPassed } from '@/core/comparison/tally';
import { groupBy } from '@/core/group-by';
import type { PlannedPrompt } from './run';

export const GRID_FILTERS = ['failing', 'changed', 'flaky'] as const;

/** One prompt in one run. With no `trials`, all of them errored. */
export interface GridCell extends Tally {
  run_id: string;
  prompt_id: string;
  /** A trial that failed, if there is one. */
  capture_id: string;
}

export interface GridRow extends PlannedPrompt {
  /** One for each run; null where the run lacks the prompt. */
  cells: Array<GridCell | null>;
  /** In the newest run that scored it. */
  failing: boolean;
  /** It passed in one run and failed in another. */
  changed: boolean;
  /** It has both passed and failed with the same model and skill versions, within a run or across runs. */
  flaky: boolean;
}

export interface GridColumn {
  id: string;
  /** See `setupKey`. */
  setup: string;
}

function rowOf(prompt: PlannedPrompt, columns: GridColumn[], own: GridCell[]): GridRow {
  const byRun = new Map(own.map((cell) => [cell.run_id, cell]));
  const scored = columns.flatMap(({ id, setup }) => {
    const cell = byRun.get(id);
    return cell?.trials ? { setup, cell } : [];
  });
  const outcomes = scored.map(({ cell }) => mostlyPassed(cell));
  const passedWith = new Set(scored.flatMap(({ setup, cell }) => (cell.passed > 0 ? setup : [])));
  return {
    ...prompt,
    cells: columns.map(({ id }) => byRun.get(id) ?? null),
    failing: outcomes.at(-1) === false,
    changed: new Set(outcomes).size > 1,
    flaky: scored.some(({ setup, cell }) => cell.passed < cell.trials && passedWith.has(setup)),
  };
}

/** `columns` are oldest first. Rows that have just broken come first, then the other failing, changed and flaky ones. */
export function gridRows(prompts: PlannedPrompt[], columns: GridColumn[], cells: GridCell[]): GridRow[] {
  const byPrompt = groupBy(cells, (cell) => cell.prompt_id);
  const urgency = ({ failing, changed, flaky }: GridRow): number => 4 * +failing + 2 * +changed + +flaky;
  const naturally = new Intl.Collator('en', { numeric: true }).compare;
  return prompts
    .map((prompt) => rowOf(prompt, columns, byPrompt.get(prompt.id) ?? []))
    .sort((a, b) => urgency(b) - urgency(a) || naturally(a.id, b.id));
}
