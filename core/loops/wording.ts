import { formatSpentOf } from '@/core/format/money';
import { formatCompact, formatScore, plural } from '@/core/format/number';
import { type LoopCandidate, type LoopListing, type LoopStopReason, PATIENCE } from './loop';

export const STOP_LABELS: Record<LoopStopReason, string> = {
  target: 'Target reached',
  budget: 'Out of budget',
  rounds: 'Round limit',
  plateau: 'Plateau',
  cancelled: 'Cancelled',
};

export const CANDIDATE_LABELS: Record<LoopCandidate['status'], string> = {
  testing: 'Testing',
  kept: 'Kept',
  outdone: 'Outdone',
  discarded: 'Discarded',
};

export function describeStop(loop: LoopListing): string {
  const { stop_reason, message, target, max_rounds, rounds, proposal_id } = loop;
  if (message !== null || stop_reason === null) return message ?? '';
  const stops: Record<LoopStopReason, string> = {
    target: `The score ${rounds === 0 ? 'already meets' : 'reached'} the target of ${formatScore(target)}.`,
    budget: 'The budget does not allow another round.',
    rounds: `It ran its ${plural(max_rounds, 'round')}.`,
    plateau: `${PATIENCE} rounds in a row brought no gain.`,
    cancelled: 'It was cancelled.',
  };
  return stops[stop_reason] + (proposal_id === null ? ' No edit was kept, so there is nothing to review.' : '');
}

/** Such as "$0.42 of $5.00", or in tokens for a model that has no price. */
export function describeBudget({ spent_usd, max_cost_usd, unpriced_tokens, max_tokens }: LoopListing): string {
  const dollars = formatSpentOf(spent_usd ?? 0, max_cost_usd);
  if (unpriced_tokens === 0) return dollars;
  const tokens = `${formatCompact(unpriced_tokens)} of ${formatCompact(max_tokens)} unpriced tokens`;
  return spent_usd === null ? tokens : `${dollars}, and ${tokens}`;
}
