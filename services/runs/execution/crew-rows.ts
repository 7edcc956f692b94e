import { and, eq, type SQL, sql } from 'drizzle-orm';
import type { PgUpdateSetSource } from 'drizzle-orm/pg-core';
import type { Clock, Crew } from '@/core/benchmark/crew';
import type { Spend } from '@/core/benchmark/spend';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';

const epochMs = (time: string): SQL<number> => sql.raw(`floor(extract(epoch from ${time}) * 1000)`).mapWith(Number);

export const CLOCK: Record<keyof Clock, SQL<number>> = {
  now: epochMs('now()'),
  up_since: epochMs('pg_postmaster_start_time()'),
};

/** Of a row of `runs`: what all the runs under its cap have spent. */
export const GROUP_SPENT: SQL<Spend> = sql<Spend>`(
  select json_build_object('spent_usd', sum(spent_usd::numeric), 'unpriced_tokens', coalesce(sum(unpriced_tokens), 0))
  from runs as member where member.group_id = runs.group_id)`;

type Columns = Pick<typeof runs.$inferSelect, 'crew' | 'status' | 'cancel_requested' | keyof Spend | 'finished_at'>;

export interface CrewRow extends Columns, Clock {
  /** By all the runs under this run's cap. */
  group_spent: Spend;
}

export type CrewChanges = PgUpdateSetSource<typeof runs> & { crew: Crew };

function readCrew(id: string): Promise<CrewRow[]> {
  const { crew, status, cancel_requested, spent_usd, unpriced_tokens, finished_at } = runs;
  return db()
    .select({
      crew,
      status,
      cancel_requested,
      spent_usd,
      unpriced_tokens,
      finished_at,
      group_spent: GROUP_SPENT,
      ...CLOCK,
    })
    .from(runs)
    .where(eq(runs.id, id));
}

/**
 * Saves what `decide` makes of a run's crew, and decides again if another process changed the run meanwhile. It holds
 * no lock between statements, so a process that freezes here stops nobody. Null if `decide` says so or the run is gone.
 */
export async function changeCrew<Decision extends { changes: CrewChanges }>(
  id: string,
  decide: (row: CrewRow) => Promise<Decision | null> | Decision | null,
): Promise<Decision | null> {
  for (;;) {
    const [row] = await readCrew(id);
    const decision = row && (await decide(row));
    if (!row || !decision) return null;
    const unchanged = and(
      sql`${runs.crew} is not distinct from ${row.crew && JSON.stringify(row.crew)}::jsonb`,
      eq(runs.status, row.status),
      eq(runs.cancel_requested, row.cancel_requested),
    );
    const saved = await db()
      .update(runs)
      .set({ executor: decision.changes.crew.shifts[0]?.id ?? null, heartbeat_at: sql`now()`, ...decision.changes })
      .where(and(eq(runs.id, id), unchanged));
    if (saved.count > 0) return decision;
  }
}
