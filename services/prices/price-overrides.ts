import { loadSettings } from '@/adapters/files/workspace';
import type { PriceOverride } from '@/core/pricing/price-override';
import { pg } from '@/db/client';

/** The prices that come before the built-in table: those in skillgauge.yaml, then those set in the dashboard. */
export async function priceOverrides(): Promise<Record<string, PriceOverride>> {
  const stored = await pg()<{ model: string; price: PriceOverride }[]>`select model, price from prices order by model`;
  return { ...Object.fromEntries(stored.map(({ model, price }) => [model, price])), ...loadSettings().prices };
}
