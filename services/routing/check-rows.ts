import { eq } from 'drizzle-orm';
import { storableJson } from '@/core/text';
import { db } from '@/db/client';
import { type RoutingCheckRow, routingChecks } from '@/db/schema/routing-checks';

export async function findCheck(benchmarkId: string): Promise<RoutingCheckRow | null> {
  const [row] = await db().select().from(routingChecks).where(eq(routingChecks.benchmark_id, benchmarkId));
  return row ?? null;
}

export async function saveCheck(
  benchmark_id: string,
  { checked_at, ...rest }: Partial<RoutingCheckRow>,
): Promise<void> {
  const set = { ...storableJson(rest), checked_at };
  await db()
    .insert(routingChecks)
    .values({ ...set, benchmark_id })
    .onConflictDoUpdate({ target: routingChecks.benchmark_id, set });
}
