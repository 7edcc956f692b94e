import { and, inArray, isNotNull, isNull, or, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { loadSettings } from '@/adapters/files/workspace';
import type { Actor } from '@/core/access/actor';
import type { AuditDetail } from '@/core/audit/audit-entry';
import { type Repricing, type RepricingRequest, repricingRequestSchema } from '@/core/costs/repricing';
import { SkillgaugeError } from '@/core/errors';
import { label } from '@/core/input-fields';
import { parseInput } from '@/core/parse-input';
import { toUsd } from '@/core/prices/money';
import { modelKey } from '@/core/prices/own-prices';
import { type PriceOverride, priceOverrideSchema } from '@/core/prices/price-override';
import { storableText } from '@/core/text';
import { dayIn } from '@/core/time/time-range';
import { db, type Transaction } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { prices } from '@/db/schema/prices';
import { recordAudit } from '@/services/audit/record-audit';
import { authorizeAdmin } from '@/services/authorize';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';
import { covers, repriceWhere, requestedAs } from '@/services/captures/pricing/reprice';
import { within } from '@/services/captures/query/conditions';
import { allTime } from '@/services/captures/rollups/rollup-rows';
import { resolveRange } from '@/services/time-range';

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
  const inFile = Object.keys(loadSettings().prices).findLast((key) => modelKey(key) === modelKey(model));
  if (inFile !== undefined) {
    throw new SkillgaugeError('conflict', `The price of "${inFile}" is set in skillgauge.yaml. Change it there.`);
  }
  return model;
}

/** Takes out a model's price under every spelling, and gives the one that was in force. */
async function takeOut(tx: Transaction, model: string): Promise<typeof prices.$inferSelect | undefined> {
  await tx.execute(sql`lock table ${prices} in exclusive mode`);
  const all = await tx.select().from(prices).orderBy(prices.updated_at, prices.model);
  const same = all.filter((row) => modelKey(row.model) === modelKey(model));
  const names = same.map((row) => row.model);
  await tx.delete(prices).where(inArray(prices.model, names));
  return same.at(-1);
}

/** Narrows the search for a model's captures to what an index can find. */
async function mayUse(model: string): Promise<SQL | undefined> {
  const stored = await db().execute<{ name: string | null }>(sql`select distinct model as name from ${allTime([])}`);
  const names = stored.flatMap(({ name }) => (name !== null && covers(model, name) ? name : []));
  return or(inArray(captures.model, names), requestedAs([model]), isNotNull(captures.billed_calls));
}

/**
 * Prices a model's stored captures at today's prices, those that have a cost too. That is right for fixing a mistake,
 * and wrong for the time before a provider changed its price. Without `confirm` it only says what would change.
 */
export async function repriceCaptures(actor: Actor, request: RepricingRequest): Promise<Repricing> {
  authorizeAdmin(actor, 'change prices');
  const { model, confirm, ...range } = parseInput(repricingRequestSchema, request);
  const inRange = within(await resolveRange(range));
  const detail = { captures: 'all', ...(range.from && { from: range.from }), ...(range.to && { to: range.to }) };
  const totals = { before: 0n, after: 0n, unpriced: 0 };
  let [first, last]: (Date | undefined)[] = [];
  const repriced = await repriceWhere(and(await mayUse(model), inRange), await priceOverrides(), {
    key: model,
    dryRun: !confirm,
    announce: () => recordAudit(actor, { action: 'price.reprice', team: null, target: model, detail }),
    onChange({ timestamp, cost_pico }, cost) {
      [first, last] = [first ?? timestamp, timestamp];
      totals.before += cost_pico ?? 0n;
      totals.after += cost ?? 0n;
      if (cost === null) totals.unpriced++;
    },
  });
  return {
    model,
    done: confirm,
    repriced,
    unpriced: totals.unpriced,
    first_day: first ? dayIn(+first, range.tz) : null,
    last_day: last ? dayIn(+last, range.tz) : null,
    before_usd: toUsd(totals.before),
    after_usd: toUsd(totals.after),
  };
}

/**
 * Sets a price in US dollars per million tokens, and prices the model's unpriced captures with it. Those that have a
 * cost keep it. A model that has a price already keeps its spelling.
 */
export async function setPrice(
  actor: Actor,
  name: string,
  given: object,
): Promise<{ model: string; repriced: number }> {
  const typed = changeableModel(actor, name);
  const price = parseInput(priceOverrideSchema, given);
  const model = await db().transaction(async (tx) => {
    const target = (await takeOut(tx, typed))?.model ?? typed;
    await tx.insert(prices).values({ model: target, price, updated_by: actor.name, updated_at: new Date() });
    await recordAudit(actor, { action: 'price.set', team: null, target, detail: auditDetail(price) }, tx);
    return target;
  });
  const detail = { captures: 'unpriced' };
  const repriced = await repriceWhere(and(await mayUse(model), isNull(captures.cost_pico)), await priceOverrides(), {
    key: model,
    announce: () => recordAudit(actor, { action: 'price.reprice', team: null, target: model, detail }),
  });
  return { model, repriced };
}

/** Captures keep the cost that they have. */
export async function removePrice(actor: Actor, name: string): Promise<void> {
  const model = changeableModel(actor, name);
  await db().transaction(async (tx) => {
    const removed = await takeOut(tx, model);
    if (!removed) throw new SkillgaugeError('not_found', `No price has been set for "${name}".`);
    const detail = auditDetail(removed.price);
    await recordAudit(actor, { action: 'price.remove', team: null, target: removed.model, detail }, tx);
  });
}
