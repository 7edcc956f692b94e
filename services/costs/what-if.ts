import { and, isNotNull, isNull, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import type { Usage } from '@/core/capture/capture';
import { costFiltersSchema } from '@/core/capture/filters';
import { capturesBehind } from '@/core/costs/captures-behind';
import type { WhatIf } from '@/core/costs/views';
import { SkillgaugeError } from '@/core/errors';
import { parseInput } from '@/core/parse-input';
import { toUsd } from '@/core/pricing/money';
import { overrideRates } from '@/core/pricing/override-rates';
import { listedRates } from '@/core/pricing/price-table';
import { type Cost, costAt, type Rates } from '@/core/pricing/rates';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { captureConditions } from '@/services/captures/query/conditions';
import { priceOverrides } from '@/services/prices/price-overrides';
import { priceUnpriced } from '@/services/prices/reprice';

export const whatIfQuerySchema = costFiltersSchema.extend({
  on: z.string('expected the name of a model').trim().max(200).describe('The other model'),
});

const COUNTS: (keyof Usage)[] = [
  'input_tokens',
  'cache_read_tokens',
  'cache_write_tokens',
  'cache_write_1h_tokens',
  'output_tokens',
  'reasoning_tokens',
];

type TierSums = Record<keyof Usage | 'tier' | 'requests' | 'captures', number> & { actual_pico: string | null };

/** Within a tier the price is linear, so Postgres sorts the requests into tiers and only the sums are priced. */
function sumByTier(wanted: SQL | undefined, rates: Rates): Promise<TierSums[]> {
  const tierOf = rates.map(({ above }, tier) => `when input_tokens > ${above} then ${tier}`).join(' ');
  return db().execute<TierSums>(sql`
    select case ${sql.raw(tierOf)} end as tier, count(input_tokens)::int as requests, sum(first)::int as captures,
      sum(cost_pico * first)::text as actual_pico, ${sql.raw(COUNTS.map((name) => `sum(${name})::float8 as ${name}`).join())}
    from (
      select 1 as first, cost_pico, ${sql.raw(COUNTS.join())} from ${captures} where ${and(wanted, isNull(captures.billed_calls))}
      union all
      select (place = 1)::int, cost_pico, ${sql.raw(COUNTS.map((name) => `(call->'usage'->>'${name}')::bigint`).join())}
      from ${captures}, jsonb_array_elements(billed_calls) with ordinality as _(call, place)
      where ${and(wanted, isNotNull(captures.billed_calls))}
    ) as requests
    group by 1, cost_pico is null`);
}

/** What the same tokens would cost at today's prices of the model `on`. Each request of a trial finds its own tier. */
export async function whatIf(actor: Actor, query: z.input<typeof whatIfQuerySchema>): Promise<WhatIf> {
  const { on: model, ...filters } = parseInput(whatIfQuerySchema, query);
  const wanted = and(await captureConditions(actor, capturesBehind(filters)), isNotNull(captures.input_tokens));
  const rates = overrideRates(model, null, await priceOverrides()) ?? listedRates(model, null, Date.now());
  if (!rates)
    throw new SkillgaugeError('invalid', `No price is known for "${model}". Check the name, or set its price.`);
  await priceUnpriced();
  const found = await sumByTier(wanted, rates);

  const costOf = (sums: TierSums): Cost | null => {
    const tier = rates[sums.tier];
    return tier ? costAt([{ ...tier, request: tier.request * BigInt(sums.requests) }], sums) : null;
  };
  const usd = (rows: TierSums[], pico: (sums: TierSums) => bigint | string | null | undefined): number =>
    toUsd(rows.reduce((total, sums) => total + BigInt(pico(sums) ?? 0), 0n));
  const part = (rows: TierSums[]): WhatIf['unpriced'] => ({
    captures: sum(rows.map((sums) => sums.captures)),
    cost_usd: usd(rows, (sums) => costOf(sums)?.cost_pico),
  });
  const priced = found.filter(({ actual_pico }) => actual_pico !== null);
  return {
    model,
    ...part(priced),
    actual_usd: usd(priced, (sums) => sums.actual_pico),
    uncached_usd: usd(priced, (sums) => costOf(sums)?.uncached_cost_pico),
    unpriced: part(found.filter(({ actual_pico }) => actual_pico === null)),
  };
}
