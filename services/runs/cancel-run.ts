import { and, eq, inArray, or, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import type { Run } from '@/core/benchmark/run';
import { SkillgaugeError } from '@/core/errors';
import { db } from '@/db/client';
import { runs } from '@/db/schema/runs';
import { getRun } from './get-run';
import { requireRunRow } from './run-rows';
import { IS_LEASED } from './settle-dead-runs';

/** Cancels a run, with those that were started beside it. One that is running stops within about a second. */
export async function cancelRun(actor: Actor, ref: string): Promise<Run> {
  const { id, name, status, group_id } = await requireRunRow(actor, ref, 'change');
  const group = eq(runs.group_id, group_id ?? id);
  const asked = await db()
    .update(runs)
    .set({ cancel_requested: true })
    .where(and(group, or(inArray(runs.status, ['queued', 'running']), IS_LEASED)))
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
    })
    .where(and(group, eq(runs.status, 'queued')));
  return getRun(actor, id);
}
