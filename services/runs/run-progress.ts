import { and, eq, inArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isActive, type RunStatus } from '@/core/runs/run';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { trials } from '@/db/schema/trials';
import { readableTeams } from '@/services/authorize';
import { isHeld } from '@/services/tasks/take-task';
import { settleDeadRuns, workersOnRun } from './settle-dead-runs';

export interface RunProgress {
  id: string;
  status: RunStatus;
  /** Its trials are done, and it is being compared with its baseline, perhaps with fresh trials of flipped prompts. */
  comparing: boolean;
  /** How many workers are on it; 0 for a run that a command executes. */
  workers: number;
  planned_trials: number | null;
  trials: number;
  trials_passed: number;
  trials_errored: number;
  spent_usd: number | null;
}

export function isBusy({ status, comparing }: RunProgress): boolean {
  return isActive(status) || comparing;
}

/** How far runs have come, wherever they execute. It reads counts alone, so it can be polled. */
export async function getRunProgress(actor: Actor, ids: string[]): Promise<RunProgress[]> {
  await settleDeadRuns();
  return db()
    .select({
      id: runs.id,
      status: runs.status,
      comparing: sql<boolean>`${runs.finished_at} is not null and ${isHeld(runs)}`,
      workers: sql<number>`case when ${isHeld(runs)} then ${workersOnRun()} else 0 end`,
      planned_trials: runs.planned_trials,
      trials: sql<number>`count(${trials.run_id})::int`,
      trials_passed: sql<number>`count(*) filter (where ${trials.passed})::int`,
      trials_errored: sql<number>`count(*) filter (where ${trials.errored})::int`,
      spent_usd: runs.spent_usd,
    })
    .from(runs)
    .leftJoin(trials, eq(trials.run_id, runs.id))
    .where(and(readableTeams(actor, runs.team), inArray(runs.id, ids)))
    .groupBy(runs.id)
    .orderBy(runs.created_at);
}
