import { and, eq, type SQL, sql } from 'drizzle-orm';
import { dividePrompt, paidShare, promptCost, promptPrice, scalePrice } from '@/core/context/audit/prompt-price';
import type { PricedCall } from '@/core/context/priced-call';
import { toUsd } from '@/core/prices/money';
import type { PriceOverride } from '@/core/prices/price-override';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { signals } from '@/db/schema/sessions';
import { WAS_COMPACTED } from './logged-prompts';
import { priceOverrides } from './pricing/price-overrides';
import { usageOf } from './query/usage-only-record';

const { id, team, session, agent, project, model, provider, origin, timestamp, cost_pico } = captures;
const { input_tokens, cache_read_tokens, cache_write_tokens, cache_write_1h_tokens } = captures;
const { output_tokens, reasoning_tokens, requested_model, billed_calls } = captures;
const LABELS = { id, team, session, agent, project, model, provider, origin, timestamp, requested_model };
const USAGE = {
  input_tokens,
  cache_read_tokens,
  cache_write_tokens,
  cache_write_1h_tokens,
  output_tokens,
  reasoning_tokens,
};

/**
 * The latest `limit` of these captures, oldest first, each with its cost divided by cause. It reads no content. The
 * caller has brought the sessions' signals up to date.
 */
export async function pricedCalls(
  where: SQL | undefined,
  limit: number,
  overrides?: Record<string, PriceOverride>,
): Promise<PricedCall[]> {
  const prices = overrides ?? (await priceOverrides());
  // Its columns have names of their own, since `where` may name those of `captures` bare.
  const expired = db()
    .select({
      session: sql`${signals.session}`.as('expired_session'),
      capture: sql`${signals.capture_id}`.as('expired_capture'),
      missed: sql<number>`${signals.tokens}::float8`.as('missed'),
      usd: sql<number | null>`${signals.cost_pico}::float8 / 1e12`.as('expiry_usd'),
    })
    .from(signals)
    .where(eq(signals.kind, 'cache_expired'))
    .as('expired');
  const rows = await db()
    .select({
      ...LABELS,
      ...USAGE,
      cost_pico,
      billed_calls,
      compacted: WAS_COMPACTED,
      missed: expired.missed,
      expiry_usd: expired.usd,
    })
    .from(captures)
    .leftJoin(expired, and(eq(expired.session, session), eq(expired.capture, id)))
    .where(where)
    .orderBy(sql`${timestamp} desc, ${input_tokens} desc, ${id} desc`)
    .limit(limit);
  return rows.reverse().map((row) => {
    const [usage, time] = [usageOf(row), +row.timestamp];
    const cost_usd = row.cost_pico === null ? null : toUsd(row.cost_pico);
    const request = { model: row.requested_model };
    const billing = row.billed_calls?.[0]?.billing;
    const listed = promptPrice({ ...row, request, billing, usage, timestamp: time, cost_usd }, prices);
    const price = scalePrice(listed ?? [], paidShare(promptCost(listed), row.cost_pico));
    const { rest, ...long } = dividePrompt(price, row.missed ?? 0);
    return {
      ...long,
      capture: row.id,
      team: row.team,
      session: row.session,
      sub_agent: row.agent,
      project: row.project,
      model: row.model,
      time,
      usage,
      compacted: row.compacted,
      cost_usd,
      prompt_usd: promptCost(price),
      price: listed && rest,
      missed: row.missed ?? 0,
      expiry_usd: row.expiry_usd ?? 0,
    };
  });
}
