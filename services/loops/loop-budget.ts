import { sql } from 'drizzle-orm';
import { sum } from '@/core/arithmetic';
import { createSpendingMeter, type SpendingMeter } from '@/core/benchmark/spending-meter';
import type { TrialResult } from '@/core/benchmark/trial-result';
import type { Exchange } from '@/core/capture/capture';
import type { ModelClient } from '@/core/models/model-call';
import { priceCapture } from '@/core/pricing/price-capture';
import { loops } from '@/db/schema/loops';
import { priceOverrides } from '@/services/prices/price-overrides';
import { type Budget, openBudget } from '@/services/proposals/steps/budget';
import type { LoopLease } from './loop-lease';

/** Scoring on the test split takes one pass over it, and several of both versions over the prompts that flip. */
const TEST_PASSES = 8;
const LARGEST_RESERVE = 1 / 3;

export interface LoopBudget extends Budget {
  /** Keeps back what scoring a winner on these prompts should take; with none, frees it. No call may be under way. */
  reserveFor(trials: readonly TrialResult[]): void;
}

/** Every call is checked against the budget first, and is on the loop's books before its answer is used. */
export async function openLoopBudget({ row, save }: LoopLease): Promise<LoopBudget> {
  const { max_cost_usd, max_tokens } = row;
  const [prices, books] = await Promise.all([priceOverrides(), openBudget({ ...row, max_cost_usd: null })]);
  const tokens_per_dollar = max_tokens / max_cost_usd;
  const price = (exchange: Exchange): bigint | null => priceCapture([exchange], prices).cost_pico;
  const openMeter = (reserve: number): SpendingMeter =>
    createSpendingMeter({ max_cost_usd: max_cost_usd - reserve, spent: books.spent(), tokens_per_dollar, price });

  let meter = openMeter(0);
  return {
    metered: (client: ModelClient): ModelClient => ({
      model: client.model,
      async call(call, signal) {
        const answer = await meter.metered(books.metered(client)).call(call, signal);
        const { spent_usd, spent_tokens, unpriced_tokens } = books.spent();
        // Saves of calls that end together may land in any order, and one that fails is made up for by the next.
        await save({
          spent_usd: sql`greatest(${loops.spent_usd}, ${spent_usd})`,
          spent_tokens: sql`greatest(${loops.spent_tokens}, ${spent_tokens})`,
          unpriced_tokens: sql`greatest(${loops.unpriced_tokens}, ${unpriced_tokens})`,
        }).catch(() => {});
        return answer;
      },
    }),
    refusal: () => meter.refusal(),
    spent: books.spent,
    reserveFor(trials) {
      const pass = sum(trials.map(({ cost_usd, total_tokens }) => cost_usd ?? (total_tokens ?? 0) / tokens_per_dollar));
      meter = openMeter(Math.min(pass * TEST_PASSES, max_cost_usd * LARGEST_RESERVE));
    },
  };
}
