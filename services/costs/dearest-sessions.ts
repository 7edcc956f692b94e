import { desc, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { costFiltersSchema } from '@/core/capture/filters';
import { capturesBehind } from '@/core/costs/captures-behind';
import type { SessionCost } from '@/core/costs/views';
import { LIMITS } from '@/core/limits';
import { parseInput } from '@/core/parse-input';
import { toUsd } from '@/core/pricing/money';
import { db } from '@/db/client';
import { captures } from '@/db/schema/captures';
import { captureConditions } from '@/services/captures/query/conditions';
import { priceUnpriced } from '@/services/prices/reprice';
import { MEASURES } from './rollups';

export const dearestQuerySchema = costFiltersSchema.extend({
  limit: z.coerce.number().int().min(1).max(LIMITS.pageSize).default(10),
});

/** Each session counts only those of its captures that the filters keep. */
export async function dearestSessions(
  actor: Actor,
  query: z.input<typeof dearestQuerySchema>,
): Promise<{ items: SessionCost[] }> {
  const { limit, ...filters } = parseInput(dearestQuerySchema, query);
  const wanted = await captureConditions(actor, capturesBehind(filters));
  await priceUnpriced();
  const { team, session, timestamp, cost_pico } = captures;
  const pico = sql`sum(${cost_pico})`;
  const items = await db()
    .select({
      team,
      session,
      captures: sql`count(*)`.mapWith(Number),
      unpriced: sql`sum(${sql.raw(MEASURES.unpriced)})`.mapWith(Number),
      cost_usd: sql`${pico}`.mapWith((sum: string) => toUsd(BigInt(sum))),
      started_at: sql`min(${timestamp})`.mapWith((time: string) => new Date(time).toISOString()),
    })
    .from(captures)
    .where(wanted)
    .groupBy(team, session)
    .having(sql`${pico} > 0`)
    .orderBy(desc(pico), team, session)
    .limit(limit);
  return { items };
}
