import { and, eq, ne, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { type ExecuteOptions, executeRun } from './execute-run';
import { getRunWithTrials, type RunWithTrials } from './get-run';

/** Runs the trials that a run lacks, wherever it was left. A process that is still at it loses it. */
export async function finishRun(actor: Actor, id: string, options: ExecuteOptions): Promise<RunWithTrials> {
  await db()
    .update(runs)
    .set({ status: 'queued', cancel_requested: false, executor: null, heartbeat_at: sql`now()` })
    .where(and(eq(runs.id, id), ne(runs.status, 'complete')));
  await executeRun(actor, id, options);
  return getRunWithTrials(actor, id);
}
