import { and, eq, gt, type SQL, sql } from 'drizzle-orm';
import { LONG_PROMPT_TOKENS } from '@/core/context/audit/prompt-price';
import type { Weights } from '@/core/context/audit/thin-sessions';
import { type Expiry, findCacheExpiry } from '@/core/context/findings/cache-expiry';
import type { WeighedCall } from '@/core/context/findings/call-costs';
import type { ChargedFinding } from '@/core/context/findings/charges';
import { findLongContext } from '@/core/context/findings/long-context';
import type { PriceOverride } from '@/core/prices/price-override';
import { db } from '@/db/client';
import { captures, IS_LONG } from '@/db/schema/captures';
import { signals } from '@/db/schema/sessions';
import { pricedCalls } from '@/services/captures/priced-calls';

/** Past so many long calls, a sample of their sessions is priced. */
const MOST_LONG_CALLS = 20_000;
const HASHES = 2 ** 20;

/** The weights of a call that stands for itself alone. */
export type Weigh = (time: number) => Weights;

type Prices = Record<string, PriceOverride>;

async function expiriesIn(all: SQL | undefined, team: string, weigh: Weigh, prices: Prices): Promise<Expiry[]> {
  const before = sql`select max(earlier.timestamp) from captures earlier where earlier.session = ${captures.session}
    and earlier.team = ${team} and earlier.agent is null and earlier.input_tokens > 0 and earlier.timestamp < ${captures.timestamp}`;
  const found = await db()
    .select({
      id: captures.id,
      pause_ms: sql<number>`extract(epoch from ${captures.timestamp} - (${before}))::float8 * 1000`,
    })
    .from(signals)
    .innerJoin(captures, eq(captures.id, signals.capture_id))
    .where(and(eq(signals.kind, 'cache_expired'), eq(signals.team, team), all));
  const pauses = new Map(found.map(({ id, pause_ms }) => [id, pause_ms]));
  const calls = await pricedCalls(
    sql`${captures.id} = any(${sql.param([...pauses.keys()])}::uuid[])`,
    pauses.size,
    prices,
  );
  return calls.map((call) => ({ ...call, ...weigh(call.time), pause_ms: pauses.get(call.capture) ?? 0 }));
}

async function longCallsIn(all: SQL | undefined, weigh: Weigh, prices: Prices): Promise<WeighedCall[]> {
  // `IS_LONG` holds for every long call, and lets Postgres use that index.
  const long = and(all, IS_LONG, gt(captures.input_tokens, LONG_PROMPT_TOKENS));
  const total = await db().$count(captures, long);
  const sampled = sql`(hashtext(${captures.session}) & ${HASHES - 1}) < ${Math.ceil((HASHES * MOST_LONG_CALLS) / (total || 1))}::bigint`;
  const sample = total > 0 ? await pricedCalls(and(long, sampled), 2 * MOST_LONG_CALLS, prices) : [];
  // A few very long sessions can all miss the sample.
  const calls = sample.length === 0 && total > 0 ? await pricedCalls(long, MOST_LONG_CALLS, prices) : sample;
  const scale = total / calls.length;
  return calls.map((call) => {
    const { weight, recent } = weigh(call.time);
    return { ...call, weight: weight * scale, recent: recent * scale };
  });
}

interface HistoryFindings {
  items: ChargedFinding[];
  /** The tokens that each call sent again after its cache had expired, by capture. */
  missed: Map<string, number>;
}

/** What token counts alone show of one team's traffic, `all`. A team that keeps usage only has these findings too. */
export async function historyFindings(
  team: string,
  all: SQL | undefined,
  weigh: Weigh,
  prices: Prices,
): Promise<HistoryFindings> {
  const [expiries, long] = await Promise.all([expiriesIn(all, team, weigh, prices), longCallsIn(all, weigh, prices)]);
  return {
    items: [...findCacheExpiry(team, expiries), ...findLongContext(team, long)],
    missed: new Map(expiries.map(({ capture, missed }) => [capture, missed])),
  };
}
