import { and, desc, eq, isNotNull, isNull } from 'drizzle-orm';
import { loadSettings } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import { priceGaps } from '@/core/pricing/price-call';
import type { PriceGap } from '@/core/pricing/price-gap';
import type { PriceOverride } from '@/core/pricing/price-override';
import { db } from '@/db/client';
import { captures, IS_IRREGULAR } from '@/db/schema/captures';
import { costRollups } from '@/db/schema/cost-rollups';
import { priceTables } from '@/db/schema/prices';
import { readableTeams } from '@/services/access/authorize';
import { priceOverrides } from './price-overrides';
import { callsOf, priceUnpriced, unpricedModels } from './reprice';

export interface PriceList {
  /** A price from the `workspace` is in skillgauge.yaml, and can only be changed there. */
  overrides: { model: string; price: PriceOverride; source: 'workspace' | 'settings' }[];
  unpriced: { model: string | null; captures: number; gaps: PriceGap[] }[];
  /** What `prices update` has stored; null if only the built-in table is in use. */
  table: { source: string; updated_at: string } | null;
}

const CAPTURES_LOOKED_AT = 50;

/** Going by a model's newest unpriced captures. */
async function gapsOf(
  actor: Actor,
  model: string | null,
  overrides: Record<string, PriceOverride>,
): Promise<PriceGap[]> {
  const ofModel = model === null ? isNull(captures.model) : eq(captures.model, model);
  const unpriced = and(IS_IRREGULAR, isNull(captures.cost_pico), isNotNull(captures.input_tokens));
  const rows = await db()
    .select()
    .from(captures)
    .where(and(ofModel, unpriced, readableTeams(actor, captures.team)))
    .orderBy(desc(captures.timestamp))
    .limit(CAPTURES_LOOKED_AT);
  return priceGaps(rows.flatMap(callsOf), overrides);
}

export async function listPrices(actor: Actor): Promise<PriceList> {
  const readable = readableTeams(actor, costRollups.team);
  await priceUnpriced();
  const inFile = loadSettings().prices;
  const [overrides, models, [table]] = await Promise.all([
    priceOverrides(),
    unpricedModels(readable),
    db().select({ source: priceTables.source, updated_at: priceTables.updated_at }).from(priceTables),
  ]);
  return {
    overrides: Object.entries(overrides).map(([model, price]) => ({
      model,
      price,
      source: Object.hasOwn(inFile, model) ? 'workspace' : 'settings',
    })),
    unpriced: await Promise.all(
      models.map(async (row) => ({ ...row, gaps: await gapsOf(actor, row.model, overrides) })),
    ),
    table: table ? { source: table.source, updated_at: table.updated_at.toISOString() } : null,
  };
}
