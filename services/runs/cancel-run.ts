import { and, eq, or, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import type { Run } from '@/core/runs/run';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { isHeld } from '@/services/tasks/take-task';
import { getRun } from './get-run';
import { IS_ACTIVE, inGroupOf, requireRunRow } from './run-rows';

/** Cancels a run, with those that were started beside it. One that is running stops within about a second. */
export async function cancelRun(actor: Actor, ref: string): Promise<Run> {
  const run = await requireRunRow(actor, ref, 'change');
  const { id, name, status } = run;
  const group = inGroupOf(run);
  const asked = await db()
    .update(runs)
    .set({ cancel_requested: true })
    .where(and(group, or(IS_ACTIVE, isHeld(runs))))
    .returning({ id: runs.id });
  if (asked.length === 0 && status !== 'cancelled') {
    throw new SkillgaugeError('conflict', `The run "${name}" has ended already, as ${status}.`);
  }
  await db()
    .update(runs)
    .set({
      status: 'cancelled',
      stop_reason: 'cancelled',
      stop_message: 'The run was cancelled.',
      finished_at: sql`now()`,
      executor: null,
    })
    .where(and(group, eq(runs.status, 'queued')));
  return getRun(actor, id);
}
