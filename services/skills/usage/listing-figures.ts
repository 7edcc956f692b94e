import { LRUCache } from 'lru-cache';
import { known, sum } from '@/core/arithmetic';
import { readCapture } from '@/core/captures/read-capture';
import { tokenCounter } from '@/core/count-tokens';
import { groupBy } from '@/core/group-by';
import { toUsd } from '@/core/prices/money';
import { priceCall } from '@/core/prices/price-call';
import type { PriceOverride } from '@/core/prices/price-override';
import { listedSkills } from '@/core/skills/listing';
import type { ListingFigures } from '@/core/skills/usage';
import { priceOverrides } from '@/services/captures/pricing/price-overrides';
import { readRecords } from '@/services/captures/query/read-records';
import { type SampledCall, sampleCalls } from './sample-calls';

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
      return [
        skill,
        {
          calls: Math.round(calls),
          share: Math.min(1, calls / all),
          tokens,
          cost_usd: costs.length > 0 ? sum(costs) : null,
        },
      ];
    }),
  );
}
