import type { Provider } from '@pydantic/genai-prices';
import { loadSettings } from '@/adapters/files/workspace';
import { type NamedPrice, type OwnPrice, pricesInForce } from '@/core/prices/own-prices';
import type { PriceOverride } from '@/core/prices/price-override';
import { setUpdatedTable, tableUpdatedAt } from '@/core/prices/price-table';
import { pg } from '@/db/client';

/** Loads the price table that `prices update` stored, unless this process already has that version. */
async function followUpdatedTable(): Promise<void> {
  const known = tableUpdatedAt();
  const [stored] = await pg()<{ updated_at: Date; providers: Provider[] | null }[]>`
    select updated_at, case when updated_at <> ${new Date(known ?? 0)} then providers end as providers
    from price_tables order by updated_at desc limit 1`;
  if (stored?.providers) await setUpdatedTable({ updated_at: +stored.updated_at, providers: stored.providers });
  else if (!stored && known !== null) await setUpdatedTable(null);
}

/**
 * The user's prices, which override the price table: first those in skillgauge.yaml, then those set in the dashboard.
 * Everything that prices a call asks for these, so this is also where a process loads an updated price table.
 */
export async function ownPrices(): Promise<OwnPrice[]> {
  const [stored] = await Promise.all([
    pg()<NamedPrice[]>`select model, price, 'settings' as source from prices order by updated_at, model`,
    followUpdatedTable(),
  ]);
  const inFile = Object.entries(loadSettings().prices);
  return pricesInForce([
    ...stored,
    ...inFile.map(([model, price]): NamedPrice => ({ model, price, source: 'workspace' })),
  ]);
}

export async function priceOverrides(): Promise<Record<string, PriceOverride>> {
  return Object.fromEntries((await ownPrices()).map(({ model, price }) => [model, price]));
}
