import { and, eq, inArray, isNotNull, isNull, or, sql } from 'drizzle-orm';
import { z } from 'zod';
import { loadSettings } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import type { AuditDetail } from '@/core/audit/audit-entry';
import { SkillgaugeError } from '@/core/errors';
import { label } from '@/core/input-fields';
import { parseInput } from '@/core/parse-input';
import { type PriceOverride, priceOverrideSchema } from '@/core/pricing/price-override';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { prices } from '@/db/schema/prices';
import { authorizeAdmin } from '@/services/access/authorize';
import { recordAudit } from '@/services/audit/record-audit';
import { allTime } from '@/services/costs/rollup-rows';
import { priceOverrides } from './price-overrides';
import { covers, repriceWhere, requestedAs } from './reprice';

const modelSchema = z.object({ model: label.transform(storableText) });

function auditDetail({ multipliers = {}, ...rates }: PriceOverride): AuditDetail {
  return {
    ...rates,
    ...Object.fromEntries(Object.entries(multipliers).map(([name, factor]) => [`${name} times`, factor])),
  };
}

function changeableModel(actor: Actor, name: string): string {
  authorizeAdmin(actor, 'change prices');
  const { model } = parseInput(modelSchema, { model: name });
  if (Object.hasOwn(loadSettings().prices, model)) {
    throw new SkillgaugeError('conflict', `The price of "${model}" is set in skillgauge.yaml. Change it there.`);
  }
  return model;
}

/**
 * Prices a model's stored captures at today's prices. `past` takes in those that have a cost already, which is right
 * for mending a mistake, and wrong when a provider has changed its price.
 */
export async function repriceCaptures(
  actor: Actor,
  model: string,
  { past }: { past: boolean },
): Promise<{ repriced: number }> {
  authorizeAdmin(actor, 'change prices');
  const overrides = await priceOverrides();
  const stored = await db().execute<{ name: string | null }>(sql`select distinct model as name from ${allTime([])}`);
  const names = stored.flatMap(({ name }) => (name !== null && covers(model, name) ? name : []));
  const mayUseIt = or(inArray(captures.model, names), requestedAs([model]), isNotNull(captures.billed_calls));
  const detail = { captures: past ? 'all' : 'unpriced' };
  const repriced = await repriceWhere(and(mayUseIt, past ? undefined : isNull(captures.cost_pico)), overrides, {
    key: model,
    announce: () => recordAudit(actor, { action: 'price.reprice', team: null, target: model, detail }),
  });
  return { repriced };
}

/** Sets a price in US dollars per million tokens, and prices the model's unpriced captures with it. */
export async function setPrice(
  actor: Actor,
  name: string,
  given: object,
  options = { past: false },
): Promise<{ repriced: number }> {
  const model = changeableModel(actor, name);
  const change = { price: parseInput(priceOverrideSchema, given), updated_by: actor.name, updated_at: new Date() };
  await db().transaction(async (tx) => {
    await tx
      .insert(prices)
      .values({ model, ...change })
      .onConflictDoUpdate({ target: prices.model, set: change });
    await recordAudit(actor, { action: 'price.set', team: null, target: model, detail: auditDetail(change.price) }, tx);
  });
  return repriceCaptures(actor, model, options);
}

/** Captures keep the cost that they have. */
export async function removePrice(actor: Actor, name: string): Promise<void> {
  const model = changeableModel(actor, name);
  await db().transaction(async (tx) => {
    const [removed] = await tx.delete(prices).where(eq(prices.model, model)).returning();
    if (!removed) throw new SkillgaugeError('not_found', `No price has been set for "${name}".`);
    await recordAudit(
      actor,
      { action: 'price.remove', team: null, target: model, detail: auditDetail(removed.price) },
      tx,
    );
  });
}
