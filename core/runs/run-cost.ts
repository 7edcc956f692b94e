import { formatUsd } from '@/core/format/money';
import { formatCount, plural, UNKNOWN } from '@/core/format/number';
import type { RunListing } from './run';

/** A run or a prompt that has used no tokens is not "unpriced". */
export function runCost({ cost_usd, total_tokens }: Pick<RunListing, 'cost_usd' | 'total_tokens'>): string {
  return cost_usd === null && total_tokens === null ? UNKNOWN : formatUsd(cost_usd);
}

/** How much of a run was replayed, such as "12 of 15 model calls"; null if nothing was. */
export function replayNote(
  run: Pick<RunListing, 'model_calls' | 'replayed_calls' | 'replayed_verdicts' | 'replayed_cost_usd'>,
): string | null {
  const { model_calls, replayed_calls, replayed_verdicts, replayed_cost_usd } = run;
  if (replayed_calls + replayed_verdicts === 0) return null;
  const calls = `${formatCount(replayed_calls)} of ${plural(model_calls ?? replayed_calls, 'model call')}`;
  const worth = replayed_cost_usd > 0 ? ` (worth ${formatUsd(replayed_cost_usd)})` : '';
  return calls + worth + (replayed_verdicts > 0 ? `, and ${plural(replayed_verdicts, 'call')} to the judge` : '');
}
