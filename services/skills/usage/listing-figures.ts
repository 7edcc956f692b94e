import { and, eq, sql } from 'drizzle-orm';
import { LRUCache } from 'lru-cache';
import { known, sum } from '@/core/arithmetic';
import { readCapture } from '@/core/captures/read-capture';
import { tokenCounter } from '@/core/count-tokens';
import { groupBy } from '@/core/group-by';
import { toUsd } from '@/core/prices/money';
import { priceCall } from '@/core/prices/price-call';
import type { PriceOverride } from '@/core/prices/price-override';
import type { Billing } from '@/core/records/capture';
import { BILLED_COUNTS } from '@/core/records/media';
import { listedSkills } from '@/core/skills/listing';
import { LISTING_DAYS, type ListingFigures } from '@/core/skills/usage';
import { db, pg } from '@/db/client';
import { costRollups } from '@/db/schema/cost-rollups';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';
import { readRecords } from '@/services/captures/query/read-records';
import { lastIdOf } from '@/services/captures/query/sample-captures';
import { rollupRows } from '@/services/captures/rollups/rollup-rows';

export interface SampledCall {
  /** The capture that shows what this call was offered. A log tells that only at the start of a session. */
  shown_by: string;
  timestamp: Date;
  model: string | null;
  provider: string | null;
  /** Its tier and region, and not its searches. */
  billing: Billing | null;
  input_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  cache_write_1h_tokens: number;
}

/** Ids are hashes, so the lowest are a fair sample, and one that changes little as traffic comes in. */
async function sampleCalls(team: string, size: number): Promise<{ total: number; sample: SampledCall[] }> {
  const [newest] = await pg()<{ since: Date }[]>`
    select least(timestamp, now()) - make_interval(days => ${LISTING_DAYS}) as since from captures
    where team = ${team} and origin <> 'benchmark' and run_id is null order by timestamp desc limit 1`;
  if (!newest) return { total: 0, sample: [] };
  const traffic = and(eq(costRollups.team, team), eq(costRollups.traffic, 'real'));
  const [{ total = 0 } = {}] = await db().execute<{ total?: number }>(sql`
    select coalesce(sum(priced + unpriced), 0)::float8 as total from ${rollupRows({ from: newest.since }, [], traffic)}`);
  // The ids come first, from the team's index. In the order of ids, every other team's captures would be read too.
  const sample = await pg()<SampledCall[]>`
    select timestamp, model, provider, input_tokens::float8, cache_read_tokens::float8, cache_write_tokens::float8,
      cache_write_1h_tokens::float8, (billed_calls->0->'billing') - ${[...BILLED_COUNTS]}::text[] as billing,
      case when indirect and revision is not null
        then (select id from captures where session = drawn.session and team = ${team} order by timestamp limit 1)
        else id end as shown_by
    from (
      select * from captures
      where id = any(array(
          select id from captures where team = ${team} and timestamp >= ${newest.since} and id <= ${lastIdOf((2 * size) / total)}))
        and origin <> 'benchmark' and run_id is null and input_tokens is not null
      order by id limit ${size}
    ) drawn`;
  return { total, sample };
}

const SAMPLE = { per_team: 200, in_all: 1000, least: 20 };

type Listing = Array<{ skill: string; tokens: number }>;

const listings = new LRUCache<string, Listing>({ maxSize: 500_000, sizeCalculation: (listing) => listing.length + 1 });

async function readListings(ids: string[]): Promise<void> {
  const unread = [...new Set(ids)].filter((id) => !listings.has(id));
  for await (const [id, record] of readRecords(unread)) {
    const entries = readCapture(record).exchanges.flatMap(({ request }) => [...listedSkills(request)]);
    const count = entries.length > 0 ? await tokenCounter() : (): number => 0;
    const bySkill = [...groupBy(entries, ([skill]) => skill)];
    listings.set(
      id,
      bySkill.map(([skill, own]) => ({ skill, tokens: sum(own.map(([, text]) => count(text))) })),
    );
  }
}

/** What the call paid for a token of its prompt, on average over those that were cached and those that were not. */
function inputRate(
  { model, provider, timestamp, billing, ...input }: SampledCall,
  prices: Record<string, PriceOverride>,
): number | null {
  const usage = { ...input, output_tokens: 0, reasoning_tokens: 0 };
  const price = priceCall(
    { model, provider, timestamp: +timestamp, usage, billing: billing ?? undefined, cost_usd: null },
    prices,
  );
  return price && toUsd(price.cost_pico) / Math.max(1, input.input_tokens);
}

/** Which skills the teams' calls list. It reads a sample when asked, so that storing a capture costs nothing more. */
export async function listingFigures(teams: string[]): Promise<Map<string, ListingFigures>> {
  const size = Math.max(SAMPLE.least, Math.min(SAMPLE.per_team, Math.floor(SAMPLE.in_all / teams.length)));
  const prices = await priceOverrides();
  const seen: Array<{ skill: string; team: { total: number }; calls: number; tokens: number; cost: number | null }> =
    [];
  for (const name of teams) {
    const team = await sampleCalls(name, size);
    await readListings(team.sample.map(({ shown_by }) => shown_by));
    const calls = team.total / team.sample.length;
    for (const call of team.sample) {
      const listing = listings.get(call.shown_by) ?? [];
      const rate = listing.length > 0 ? inputRate(call, prices) : null;
      for (const { skill, tokens } of listing) {
        seen.push({ skill, team, calls, tokens: calls * tokens, cost: rate === null ? null : calls * tokens * rate });
      }
    }
  }
  return new Map(
    [...groupBy(seen, ({ skill }) => skill)].map(([skill, own]) => {
      const calls = sum(own.map((entry) => entry.calls));
      const all = sum([...new Set(own.map(({ team }) => team))].map(({ total }) => total));
      const costs = known(own.map(({ cost }) => cost));
      const tokens = Math.round(sum(own.map((entry) => entry.tokens)));
      const cost_usd = costs.length > 0 ? sum(costs) : null;
      return [skill, { calls: Math.round(calls), share: Math.min(1, calls / all), tokens, cost_usd }];
    }),
  );
}
