import { formatSpentOf, formatUsd } from '@/core/format/money';
import { formatCount } from '@/core/format/number';
import { toPico, toUsd } from '@/core/prices/money';

/** Unless told otherwise, each dollar of a cap stands for this many tokens of calls that have no price. */
export const TOKENS_PER_DOLLAR = 400_000;

/** What counts against a spending cap. */
export interface Spend {
  /** Null until a call has been priced. */
  spent_usd: number | null;
  /** The input and output tokens of the calls that have no price. */
  unpriced_tokens: number;
}

export const NOTHING_SPENT: Readonly<Spend> = { spent_usd: null, unpriced_tokens: 0 };

export function addSpend(a: Spend, b: Spend, sign: 1 | -1 = 1): Spend {
  const isPriced = a.spent_usd !== null || b.spent_usd !== null;
  return {
    spent_usd: isPriced ? toUsd(toPico(a.spent_usd ?? 0) + BigInt(sign) * toPico(b.spent_usd ?? 0)) : null,
    unpriced_tokens: a.unpriced_tokens + sign * b.unpriced_tokens,
  };
}

/** How many dollars of a cap are used up. Priced and unpriced calls draw on the same cap. */
export function capUsed({ spent_usd, unpriced_tokens }: Spend, tokens_per_dollar: number = TOKENS_PER_DOLLAR): number {
  return toUsd(toPico(spent_usd ?? 0) + toPico(unpriced_tokens / tokens_per_dollar));
}

function describeRate(tokens_per_dollar: number = TOKENS_PER_DOLLAR): string {
  return `Calls with no price count by tokens, ${formatCount(Math.round(tokens_per_dollar))} to the dollar.`;
}

/** How far a run has drawn on its cap, where its cost does not show that. */
export function tokenCapNote(run: Spend & { max_cost_usd: number | null }): string | null {
  if (run.max_cost_usd === null || run.unpriced_tokens === 0) return null;
  return `${formatSpentOf(capUsed(run), run.max_cost_usd)} used. ${describeRate()}`;
}

export function describeCapReached(cap: number | null, { unpriced_tokens }: Spend, tokens_per_dollar?: number): string {
  const reached = `The spending cap of ${formatUsd(cap)} was reached.`;
  return unpriced_tokens > 0 ? `${reached} ${describeRate(tokens_per_dollar)}` : reached;
}
