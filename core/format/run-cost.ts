import type { RunListing } from '@/core/benchmark/run';
import { formatUsd } from './money';
import { UNKNOWN } from './number';

/** A run or a prompt that has used no tokens is not "unpriced". */
export function runCost({ cost_usd, total_tokens }: Pick<RunListing, 'cost_usd' | 'total_tokens'>): string {
  return cost_usd === null && total_tokens === null ? UNKNOWN : formatUsd(cost_usd);
}
