import { eq, sql } from 'drizzle-orm';
import { priceCapture } from '@/core/prices/price-capture';
import { createSpendingMeter, type MeterOptions, type SpendingMeter } from '@/core/runs/spending-meter';
import { db } from '@/db/client';
import type { loops } from '@/db/schema/loops';
import type { proposals } from '@/db/schema/proposals';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';

/** Every call that Skillgauge makes for a run, a proposal, a loop or a routing check goes through such a meter. */
export async function openMeter(options: Omit<MeterOptions, 'price'>): Promise<SpendingMeter> {
  const prices = await priceOverrides();
  return createSpendingMeter({ ...options, price: (exchanges) => priceCapture(exchanges, prices).cost_pico });
}

/** An `onSpend` that keeps a row's totals. Its updates may land in any order, and the next makes up for one that fails. */
export function storeSpendIn(table: typeof proposals | typeof loops, id: string): MeterOptions['onSpend'] {
  return ({ spent_usd, spent_tokens, unpriced_tokens }) =>
    db()
      .update(table)
      .set({
        spent_usd: sql`greatest(${table.spent_usd}, ${spent_usd})`,
        spent_tokens: sql`greatest(${table.spent_tokens}, ${spent_tokens})`,
        unpriced_tokens: sql`greatest(${table.unpriced_tokens}, ${unpriced_tokens})`,
      })
      .where(eq(table.id, id))
      .catch(() => {});
}
