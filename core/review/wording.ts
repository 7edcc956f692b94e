import { formatUsd } from '@/core/format/money';
import { formatCount, plural } from '@/core/format/number';
import type { Review } from './review';

export const DEFAULT_BUDGET_USD = 1;

export function isUnderWay({ status }: Pick<Review, 'status'>): boolean {
  return status === 'queued' || status === 'running';
}

/** What a review has done so far, in a sentence or three. */
export function describeReview(review: Review): string {
  const { model, turns, reviewed, corrections, unanswered, spent_usd, tokens } = review;
  if (review.status === 'queued') return `The review is in the queue. ${review.message ?? ''}`.trim();
  if (review.status === 'complete' && turns === 0) return 'There was no unread turn.';
  const cost = spent_usd === null ? plural(tokens, 'token') : formatUsd(spent_usd);
  return [
    `${model} read ${formatCount(reviewed)} of ${plural(turns, 'turn')} and found ${plural(corrections, 'correction')}, for ${cost}.`,
    unanswered > 0 && `It gave no valid answer for ${plural(unanswered, 'turn')}, which the next review asks again.`,
    review.simulated && 'This model is simulated, and goes by keywords alone.',
  ]
    .filter(Boolean)
    .join(' ');
}
