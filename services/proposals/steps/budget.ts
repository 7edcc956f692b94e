import type { Spend } from '@/core/benchmark/spend';
import { createSpendingMeter, type SpendingMeter } from '@/core/benchmark/spending-meter';
import { priceCapture } from '@/core/pricing/price-capture';
import { priceOverrides } from '@/services/prices/price-overrides';

export interface Books extends Spend {
  spent_tokens: number | null;
}

/** One budget for every call of a piece of work, be it the proposer's, the agent's or the judge's. */
export interface Budget extends Pick<SpendingMeter, 'metered' | 'refusal'> {
  spent(): Books;
}

/** It goes on from what an earlier attempt has spent. */
export async function openBudget({
  max_cost_usd,
  spent_usd = null,
  spent_tokens = null,
  unpriced_tokens = 0,
}: Partial<Books> & { max_cost_usd: number | null }): Promise<Budget> {
  const prices = await priceOverrides();
  let tokens = spent_tokens;
  const meter = createSpendingMeter({
    max_cost_usd,
    spent: { spent_usd, unpriced_tokens },
    price(exchange) {
      if (exchange.usage) tokens = (tokens ?? 0) + exchange.usage.input_tokens + exchange.usage.output_tokens;
      return priceCapture([exchange], prices).cost_pico;
    },
  });
  return { ...meter, spent: () => ({ ...meter.spent(), spent_tokens: tokens }) };
}
