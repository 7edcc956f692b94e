import { and, desc, inArray, isNotNull, isNull } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { groupBy } from '@/core/group-by';
import { modelKey, type OwnPrice } from '@/core/prices/own-prices';
import { priceGaps } from '@/core/prices/price-call';
import type { PriceGap } from '@/core/prices/price-gap';
import type { PriceOverride } from '@/core/prices/price-override';
import { db } from '@/db/client';
import { captures, IS_IRREGULAR } from '@/db/schema/captures';
import { costRollups } from '@/db/schema/cost-rollups';
import { priceTables } from '@/db/schema/prices';
import { readableTeams } from '@/services/authorize';
import { ownPrices, priceOverrides } from '@/services/captures/pricing/price-overrides';
import { callsOf, priceUnpriced, unpricedModels } from '@/services/captures/pricing/reprice';

export interface PriceList {
  overrides: OwnPrice[];
  unpriced: { model: string | null; captures: number; gaps: PriceGap[] }[];
  /** What `prices update` has stored; null if only the built-in table is in use. */
  table: { source: string; updated_at: string } | null;
}

const CAPTURES_LOOKED_AT = 50;

/** Going by a model's newest unpriced captures. Without `names`, those that name no model. */
async function gapsOf(actor: Actor, names: string[], overrides: Record<string, PriceOverride>): Promise<PriceGap[]> {
  const ofModel = names.length === 0 ? isNull(captures.model) : inArray(captures.model, names);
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
  const [own, overrides, models, [table]] = await Promise.all([
    ownPrices(),
    priceOverrides(),
    unpricedModels(readable),
    db().select({ source: priceTables.source, updated_at: priceTables.updated_at }).from(priceTables),
  ]);
  return {
    overrides: own,
    unpriced: await Promise.all(
      [...groupBy(models, ({ model }) => model && modelKey(model)).values()].map(async (spellings) => {
        const names = spellings.flatMap(({ model }) => model ?? []);
        const count = sum(spellings.map((row) => row.captures));
        return { model: names[0] ?? null, captures: count, gaps: await gapsOf(actor, names, overrides) };
      }),
    ),
    table: table ? { source: table.source, updated_at: table.updated_at.toISOString() } : null,
  };
}
