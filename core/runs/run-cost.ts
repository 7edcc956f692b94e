import { formatUsd } from '@/core/format/money';
import { UNKNOWN } from '@/core/format/number';
import type { RunListing } from './run';

/** A run or a prompt that has used no tokens is not "unpriced". */
export function runCost({ cost_usd, total_tokens }: Pick<RunListing, 'cost_usd' | 'total_tokens'>): string {
  return cost_usd === null && total_tokens === null ? UNKNOWN : formatUsd(cost_usd);
}
