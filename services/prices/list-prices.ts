import { loadSettings } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import type { PriceOverride } from '@/core/pricing/price-override';
import { costRollups } from '@/db/schema/cost-rollups';
import { readableTeams } from '@/services/access/authorize';
import { priceOverrides } from './price-overrides';
import { priceUnpriced, unpricedModels } from './reprice';

export interface PriceList {
  /** A price from the `workspace` is in skillgauge.yaml, and can only be changed there. */
  overrides: { model: string; price: PriceOverride; source: 'workspace' | 'settings' }[];
  unpriced: { model: string | null; captures: number }[];
}

export async function listPrices(actor: Actor): Promise<PriceList> {
  const readable = readableTeams(actor, costRollups.team);
  await priceUnpriced();
  const inFile = loadSettings().prices;
  return {
    overrides: Object.entries(await priceOverrides()).map(([model, price]) => ({
      model,
      price,
      source: Object.hasOwn(inFile, model) ? 'workspace' : 'settings',
    })),
    unpriced: await unpricedModels(readable),
  };
}
