import { formatUsd } from '@/core/format/money';
import { plural } from '@/core/format/number';
import { isSimulatedModel } from '@/core/models/simulated';
import { replayNote } from '@/core/runs/run-cost';
import { excerpt } from '@/core/text';
import type { Comparison } from './comparison';

/** What limits the comparison, what was replayed, and what its fresh trials cost. `quote` is applied to others' words. */
export function remarks(
  { baseline, candidate, left_out, confirmation }: Comparison,
  quote: (text: string) => string = String,
): string[] {
  const leftOut = {
    only_in_baseline: 'only in the baseline',
    only_in_candidate: 'only in the candidate',
    errored: 'with no scored trial in one run',
  };
  const { trials, spent_usd, stop, status } = confirmation;
  const [stored, replayed] = [baseline, candidate].map(replayNote);
  return [
    ...[baseline, candidate].flatMap((run) =>
      run.status === 'complete' ? [] : `The run ${quote(run.name)} is ${run.status}, so this verdict is provisional.`,
    ),
    [baseline, candidate].some(({ model }) => isSimulatedModel(model)) &&
      'These results come from the simulated model.',
    ...Object.entries(leftOut).flatMap(([reason, words]) => {
      const ids = left_out.filter((prompt) => prompt.reason === reason).map(({ id }) => id);
      return ids.length > 0
        ? `Left out: ${plural(ids.length, 'prompt')} ${words} (${quote(excerpt(ids.join(', '), 120))}).`
        : [];
    }),
    stored !== null && `The baseline replayed ${stored}.`,
    replayed !== null && `The candidate replayed ${replayed}.`,
    (stored ?? replayed) !== null && 'Replayed calls are not paid for, and are compared as if they were live.',
    trials > 0 &&
      `Changed prompts got ${plural(trials, 'fresh trial')}${spent_usd === null ? '' : ` (${formatUsd(spent_usd)})`}, which count in neither score.`,
    status !== 'idle' && `Fresh trials are ${status}.`,
    stop !== null && `Some changed prompts are not confirmed. ${quote(stop.message)}`,
  ].filter((remark) => remark !== false);
}
