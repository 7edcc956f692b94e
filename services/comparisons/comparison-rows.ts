import { and, eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { ConfirmationProgress } from '@/core/comparisons/comparison';
import { db } from '@/db/client';
import { type ComparisonRow, comparisons } from '@/db/schema/comparisons';
import { isHeld } from '@/services/tasks/take-task';

export type PairIds = Pick<ComparisonRow, 'baseline_id' | 'candidate_id'>;

export interface StoredComparison extends ComparisonRow {
  running: boolean;
}

export const SPECS_DIGEST: SQL<string> = sql`(
  select string_agg(md5(spec::text), '' order by id) from runs
  where id in (comparisons.baseline_id, comparisons.candidate_id))`;

export function isPair({ baseline_id, candidate_id }: PairIds): SQL | undefined {
  return and(eq(comparisons.baseline_id, baseline_id), eq(comparisons.candidate_id, candidate_id));
}

/** Makes the row if the pair has none. */
export async function saveComparison(pair: PairIds, changes: Partial<ComparisonRow>): Promise<void> {
  await db()
    .insert(comparisons)
    .values({ ...pair, ...changes })
    .onConflictDoUpdate({ target: [comparisons.candidate_id, comparisons.baseline_id], set: changes });
}

export async function findComparison(pair: PairIds): Promise<StoredComparison | null> {
  const outdated = sql<boolean>`case when ${comparisons.fresh_key} is null then false else ${comparisons.fresh_key} <> ${SPECS_DIGEST} end`;
  const [row] = await db()
    .select({ ...getTableColumns(comparisons), running: isHeld(comparisons), outdated })
    .from(comparisons)
    .where(isPair(pair));
  return row?.outdated ? { ...row, fresh: [], batch: null, stop: null } : (row ?? null);
}

export function progressOf(stored: StoredComparison | null): ConfirmationProgress {
  if (!stored) return { status: 'idle', trials: 0, spent_usd: null, stop: null };
  const { running, queued, executor, fresh, spent_usd, stop } = stored;
  const figures = { trials: fresh.length, spent_usd };
  if (running || queued) return { status: running ? 'running' : 'queued', ...figures, stop: null };
  const died = { reason: 'interrupted', message: 'The process that ran the fresh trials ended early.' } as const;
  return { status: 'idle', ...figures, stop: executor === null ? stop : died };
}
