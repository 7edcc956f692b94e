import { and, eq, inArray, isNotNull, isNull, not, type SQL, sql } from 'drizzle-orm';
import { readCapture } from '@/core/captures/read-capture';
import { groupBy } from '@/core/group-by';
import { aliasesOf, withoutSnapshot } from '@/core/prices/model-names';
import { priceCapture, priceReplayed } from '@/core/prices/price-capture';
import type { PriceOverride } from '@/core/prices/price-override';
import { listedRates, tableUpdatedAt } from '@/core/prices/price-table';
import type { Billable } from '@/core/records/capture';
import { storableJson } from '@/core/text';
import { db, pg } from '@/db/client';
import { type CaptureRow, captures } from '@/db/schema/captures';
import { trials } from '@/db/schema/trials';
import { beyond, cursorAt, timeOrder } from '@/services/captures/query/cursor';
import { readRecords } from '@/services/captures/query/read-records';
import { usageOf } from '@/services/captures/query/usage-only-record';
import { allTime } from '@/services/captures/rollups/rollup-rows';
import { adjustRollups } from '@/services/captures/rollups/rollups';
import { lockTeam } from '@/services/captures/store/lock-team';
import { touchRunsOf } from '@/services/captures/store/remove-captures';
import { priceOverrides } from './price-overrides';

type Overrides = Record<string, PriceOverride>;

const PAGE = 2000;

/** Whether a price under `key` can apply to a model, from some provider or other. */
export function covers(key: string, model: string): boolean {
  const names = aliasesOf(model).flatMap((name) => [name, withoutSnapshot(name)]);
  return aliasesOf(key).some((name) => names.includes(name));
}

function mayHavePrice(model: string, overrides: Overrides): boolean {
  return Object.keys(overrides).some((key) => covers(key, model)) || listedRates(model, null, Date.now()) !== null;
}

export function callsOf(row: CaptureRow): Billable[] {
  const { model, requested_model, provider, timestamp } = row;
  return (
    row.billed_calls ?? [
      {
        model,
        request: { model: requested_model },
        provider,
        timestamp: +timestamp,
        usage: usageOf(row),
        cost_usd: null,
      },
    ]
  );
}

function modelsOf({ model, request, inner_calls = [] }: Billable): (string | null | undefined)[] {
  return [model, request?.model, ...inner_calls.map((inner) => inner.model)];
}

/** Matches captures by the model name in the request. A deployment is priced by that name, whatever its replies say. */
export function requestedAs(keys: string[]): SQL {
  return inArray(sql`lower(${captures.requested_model})`, keys.flatMap(aliasesOf));
}

/**
 * Fills in service tier, region and search counts from the stored bodies, the only place where version 0.1.0 kept them.
 */
async function withStatedBilling(rows: CaptureRow[]): Promise<CaptureRow[]> {
  const ids = rows.filter((row) => !row.billed_calls?.some(({ billing }) => billing)).map(({ id }) => id);
  const stated = new Map<string, Billable['billing'][]>();
  for await (const [id, record] of readRecords(ids)) {
    const billings = readCapture(record).exchanges.map(({ billing }) => billing);
    if (billings.some(Boolean)) stated.set(id, billings);
  }
  return rows.map((row) => {
    const [calls, billings] = [callsOf(row), stated.get(row.id)];
    if (billings?.length !== calls.length) return row;
    return { ...row, billed_calls: storableJson(calls.map((call, at) => ({ ...call, billing: billings[at] }))) };
  });
}

async function saveCosts(team: string, rows: CaptureRow[]): Promise<void> {
  const ids = rows.map(({ id }) => id);
  const column = (key: 'cost_pico' | 'uncached_cost_pico'): (string | null)[] =>
    rows.map((row) => row[key]?.toString() ?? null);
  const revisions = rows.map(({ revision }) => revision);
  const billed = rows.map(({ billed_calls }) => billed_calls && JSON.stringify(billed_calls));
  await pg().begin(async (tx) => {
    await lockTeam(tx, team);
    // Context audits have the old costs. A capture that only now gets one is to them as one that has just arrived.
    await tx`
      delete from context_audits
      where team = ${team} and exists (select from captures where id = any(${ids}::uuid[]) and cost_pico is not null)`;
    await adjustRollups(tx, ids, -1);
    // Skips a capture that a newer revision has replaced meanwhile, since that one was priced when it was stored.
    await tx`
      update captures set cost_pico = priced.cost, uncached_cost_pico = priced.uncached, billed_calls = priced.billed::jsonb
      from unnest(${ids}::uuid[], ${revisions}::float8[], ${column('cost_pico')}::bigint[], ${column('uncached_cost_pico')}::bigint[],
        ${billed}::text[])
        as priced(id, revision, cost, uncached, billed)
      where captures.id = priced.id and captures.revision is not distinct from priced.revision`;
    await adjustRollups(tx, ids, 1);
    await touchRunsOf(tx, ids);
  });
}

/** Replayed calls follow the price of those that were paid for, or the two sides of a comparison would drift apart. */
async function repriceReplayed(rows: CaptureRow[], overrides: Overrides): Promise<void> {
  const ids = rows.flatMap(({ id, run_id }) => (run_id ? id : []));
  if (ids.length === 0) return;
  const stored = await db()
    .select({ id: trials.capture_id, replayed: trials.replayed })
    .from(trials)
    .where(and(inArray(trials.capture_id, ids), isNotNull(trials.replayed)));
  const changed = stored.flatMap(({ id, replayed }) => {
    const priced = replayed && priceReplayed(replayed, overrides);
    const isSame = priced?.cost_usd === replayed?.cost_usd && priced?.uncached_cost_usd === replayed?.uncached_cost_usd;
    return isSame ? [] : { id, text: JSON.stringify(priced) };
  });
  if (changed.length === 0) return;
  const changedIds = changed.map(({ id }) => id);
  await pg().begin(async (tx) => {
    await tx`
      update trials set replayed = priced.replayed::jsonb
      from unnest(${changedIds}::uuid[], ${changed.map(({ text }) => text)}::text[]) as priced(id, replayed)
      where capture_id = priced.id and trials.replayed->'calls' = priced.replayed::jsonb->'calls'`;
    await touchRunsOf(tx, changedIds);
  });
}

interface RepriceOptions {
  key?: string;
  announce?: () => Promise<void>;
  /** Called for each capture whose cost changes, the oldest first. */
  onChange?: (row: CaptureRow, cost_pico: bigint | null) => void;
  dryRun?: boolean;
}

/**
 * Prices the matching captures again, and returns how many changed. With `key`, only those that call a model which that
 * price applies to. Each page is committed by itself, so `announce` runs before the first change, for whatever must be
 * recorded even if the rest is interrupted.
 */
export async function repriceWhere(
  condition: SQL | undefined,
  overrides: Overrides,
  { key, announce, onChange, dryRun }: RepriceOptions = {},
): Promise<number> {
  let count = 0;
  let cursor: string | undefined;
  do {
    const page = await db()
      .select()
      .from(captures)
      .where(and(condition, isNotNull(captures.input_tokens), beyond(cursor, '>')))
      .orderBy(timeOrder('>'))
      .limit(PAGE);
    const before = count;
    const wanted = page.filter((row) => {
      const calls = callsOf(row);
      if (key && !calls.flatMap(modelsOf).some((model) => model && covers(key, model))) return false;
      return row.cost_pico !== null || priceCapture(calls, overrides).cost_pico !== null;
    });
    const changed = (await withStatedBilling(wanted)).flatMap((row, at) => {
      const cost = priceCapture(callsOf(row), overrides);
      const isSame = cost.cost_pico === row.cost_pico && cost.uncached_cost_pico === row.uncached_cost_pico;
      if (cost.cost_pico !== row.cost_pico) {
        count++;
        onChange?.(row, cost.cost_pico);
      }
      return dryRun || (isSame && row === wanted[at]) ? [] : { ...row, ...cost };
    });
    if (!dryRun && before === 0 && count > 0) await announce?.();
    if (!dryRun) await repriceReplayed(wanted, overrides);
    for (const [team, rows] of groupBy(changed, (row) => row.team)) await saveCosts(team, rows);
    const last = page[PAGE - 1];
    cursor = last && cursorAt(last);
  } while (cursor);
  return count;
}

/** How many captures of each model have tokens and no cost. */
export function unpricedModels(scope?: SQL): Promise<{ model: string | null; captures: number }[]> {
  return db().execute<{ model: string | null; captures: number }>(sql`
    select model, sum(unpriced)::float8 as captures from ${allTime([])} where unpriced > 0 and ${scope ?? sql`true`}
    group by model order by model`);
}

/** For each model, the prices and the number of unpriced captures at the last attempt that priced none of them. */
const tried = new Map<string | null, { prices: string; count: number }>();

const HAS_BILLING = sql`coalesce(${captures.billed_calls} @? '$[*].billing', false)`;

/**
 * Gives a cost to captures whose model has gained a price, and says how many. Reads call it first, as skillgauge.yaml
 * may have changed.
 */
export async function priceUnpriced(): Promise<number> {
  const models = await unpricedModels();
  if (models.length === 0) return 0;
  const overrides = await priceOverrides();
  const prices = `${tableUpdatedAt()} ${JSON.stringify(overrides)}`;
  let repriced = 0;
  for (const { model, captures: count } of models) {
    const named = model === null || mayHavePrice(model, overrides);
    const before = tried.get(model);
    const samePrices = before?.prices === prices;
    if (samePrices && (!named || before.count === count)) continue;
    const candidates = and(
      model === null ? isNull(captures.model) : eq(captures.model, model),
      isNull(captures.cost_pico),
      named ? undefined : requestedAs(Object.keys(overrides)),
      // A priced model's calls may all be in a service tier that has no price. Until the prices change, calls with such
      // billing details are skipped, or each new one would have them all read again.
      samePrices ? not(HAS_BILLING) : undefined,
    );
    const changed = await repriceWhere(candidates, overrides);
    if (changed === 0) tried.set(model, { prices, count });
    repriced += changed;
  }
  return repriced;
}
