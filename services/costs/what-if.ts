import { and, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { type CostFilters, costFiltersSchema } from '@/core/captures/filters';
import { capturesBehind } from '@/core/costs/captures-behind';
import type { WhatIf } from '@/core/costs/views';
import { SkillgaugeError } from '@/core/errors';
import { ratesOfCall } from '@/core/prices/call-rates';
import { toUsd } from '@/core/prices/money';
import { describeGap, type PriceGap } from '@/core/prices/price-gap';
import { type Cost, costAt, type Rates } from '@/core/prices/rates';
import type { Billing, Usage } from '@/core/records/capture';
import { BILLED_COUNTS } from '@/core/records/media';
import { USAGE_KEYS } from '@/core/records/usage';
import { db } from '@/db/client';
import { captures, IS_IRREGULAR, SHORT_PROMPT_TOKENS } from '@/db/schema/captures';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';
import { priceUnpriced } from '@/services/captures/pricing/reprice';
import { captureConditions, rollupConditions } from '@/services/captures/query/conditions';
import { labelsOf } from '@/services/captures/rollups/rollup-layers';
import { rollupRows } from '@/services/captures/rollups/rollup-rows';
import { MEASURES } from '@/services/captures/rollups/rollups';
import { parseTeamInput } from '@/services/team-named';
import { resolveRange } from '@/services/time-range';

export const whatIfQuerySchema = costFiltersSchema.extend({
  on: z.string('expected the name of a model').trim().max(200).describe('The other model'),
});

const COUNTS = sql.raw(USAGE_KEYS.join());

type TierSums = Record<keyof Usage | 'tier' | 'requests' | 'captures', number> & {
  actual_pico: string | null;
  /** The billing details, such as service tier and region, that these requests share. */
  billing: Billing | null;
};

/** One row for each request of the captures in `irregular`, with the long-context price tier that it falls in. */
function requestsOf(rates: Rates): SQL {
  const tierOf = rates.map(({ above }, tier) => `when input_tokens > ${above} then ${tier}`).join(' ');
  return sql`
    select case ${sql.raw(tierOf)} end, cost_pico is not null, (input_tokens is not null)::int, first, cost_pico * first, billing, ${COUNTS}
    from (
      select 1 as first, cost_pico, null::jsonb as billing, ${COUNTS} from irregular where billed_calls is null and input_tokens is not null
      union all
      select (place = 1)::int, cost_pico, call->'billing', ${sql.raw(USAGE_KEYS.map((name) => `(call->'usage'->>'${name}')::bigint`).join())}
      from (select * from irregular where input_tokens is not null) as _, jsonb_array_elements(billed_calls) with ordinality as calls(call, place)
    ) as requests`;
}

/**
 * Sums tokens by long-context price tier. Within a tier the price is linear, so only the sums need pricing. Most
 * captures are one priced request in the lowest tier, and are read from the rollups. The others (`irregular`) are
 * subtracted from the rollups, and added again request by request in their own tiers.
 */
async function sumByTier(actor: Actor, filters: CostFilters, rates: Rates): Promise<TierSums[]> {
  const [conditions, bounds] = await Promise.all([
    captureConditions(actor, capturesBehind(filters)),
    resolveRange(filters),
  ]);
  const first = sql.raw(`${rates.length - 1}, true`);
  const rolledUp = USAGE_KEYS.map((name) => (name in MEASURES ? name : '0'));
  const taken = sql.raw(
    [
      '-(cost_pico is not null)::int',
      '-(cost_pico is not null)::int',
      '-cost_pico',
      'null::jsonb',
      ...rolledUp.map((name) => `-${name}`),
    ].join(),
  );
  const oneByOne = rates.some(({ above }) => above >= 0 && above < SHORT_PROMPT_TOKENS) ? sql`true` : IS_IRREGULAR;
  return db().execute<TierSums>(sql`
    with irregular as materialized (
      select cost_pico, billed_calls, ${COUNTS} from ${captures} where ${and(conditions, oneByOne)}
    )
    select tier, billing, sum(requests)::int as requests, sum(captures)::int as captures,
      case when priced then sum(pico)::text end as actual_pico, ${sql.raw(USAGE_KEYS.map((name) => `sum(${name})::float8 as ${name}`).join())}
    from (
      select ${first}, priced, priced, cost_pico, null::jsonb, ${sql.raw(rolledUp.join())}
      from ${rollupRows(bounds, labelsOf(filters), rollupConditions(actor, filters))}
      union all select ${first}, ${taken} from irregular
      union all ${requestsOf(rates)}
    ) as parts (tier, priced, requests, captures, pico, billing, ${COUNTS})
    group by tier, priced, billing`);
}

/**
 * What the same tokens would cost at today's prices of the model `on`. Each request keeps its service tier and region,
 * and is priced in the long-context tier that its size falls in.
 */
export async function whatIf(actor: Actor, query: z.input<typeof whatIfQuerySchema>): Promise<WhatIf> {
  const { on: model, ...filters } = await parseTeamInput(actor, whatIfQuerySchema, query);
  const overrides = await priceOverrides();
  const ratesWith = (billing?: Billing): Rates | PriceGap =>
    ratesOfCall({ model, provider: null, timestamp: null, billing }, overrides);
  const rates = ratesWith();
  if ('missing' in rates)
    throw new SkillgaugeError('invalid', `No price is known for "${model}". Check the name, or set its price.`);
  await priceUnpriced();
  const found = await sumByTier(actor, filters, rates);

  const leftOut = new Set<string>();
  // If the other model has no price for a billing detail, such as a service tier, the call is priced without that
  // detail.
  const offered = (billing: Billing): Rates => {
    const answer = ratesWith(billing);
    if (!('missing' in answer)) return answer;
    leftOut.add(describeGap(answer));
    return offered({ ...billing, [answer.missing]: undefined });
  };
  const costOf = ({ billing, requests, ...sums }: TierSums): Cost | null => {
    const tier = (billing ? offered(billing) : rates).find(({ above }) => above <= (rates[sums.tier]?.above ?? -1));
    const counts = Object.fromEntries(BILLED_COUNTS.map((key) => [key, (billing?.[key] ?? 0) * requests]));
    return tier ? costAt([{ ...tier, request: tier.request * BigInt(requests) }], sums, counts) : null;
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
    left_out: [...leftOut],
  };
}
