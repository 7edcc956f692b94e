import { and, eq, ne } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { isGoing, type Loop } from '@/core/loops/loop';
import { parseInput } from '@/core/parse-input';
import { db } from '@/db/client';
import { loops } from '@/db/schema/loops';
import { benchmarkToRun } from '@/services/benchmarks/owned-benchmark';
import { assertRepeatable } from '@/services/runs/create-run';
import { queueRunSchema } from '@/services/runs/queue-run';
import { isPaused } from '@/services/tasks/paused';
import { enqueue } from '@/services/tasks/queue/enqueue';
import { awaitsWorker } from '@/services/tasks/take-task';
import { createLoop, loopOptionsSchema } from './create-loop';
import { executeLoop } from './execute-loop';
import { getLoop } from './get-loop';
import { requireLoopRow } from './loop-rows';

export const queueLoopSchema = z.strictObject({
  benchmark: queueRunSchema.shape.benchmark,
  ...loopOptionsSchema.shape,
});

export type QueueLoopInput = z.input<typeof queueLoopSchema>;

export async function dispatchLoop(actor: Actor, id: string): Promise<Loop> {
  await enqueue('loop', { loop_id: id });
  return getLoop(actor, id);
}

/** Starts a loop on a benchmark of the workspace, on the workers. */
export async function queueLoop(actor: Actor, input: QueueLoopInput): Promise<Loop> {
  const { benchmark, ...options } = parseInput(queueLoopSchema, input);
  const { file, team } = await benchmarkToRun(actor, benchmark, options.team);
  return dispatchLoop(actor, (await createLoop(actor, file, { ...options, team }, true)).id);
}

/** Has the workers take up a loop that failed or lost its process. */
export async function resumeLoop(actor: Actor, id: string): Promise<Loop> {
  const { status, run_id } = await requireLoopRow(actor, id, 'change');
  if (isGoing(status) || status === 'finished')
    throw new SkillgaugeError('conflict', `This loop is ${status}, so it cannot be resumed.`);
  await assertRepeatable(actor, run_id);
  await db()
    .update(loops)
    .set({ state: 'open', for_workers: true, stage: 'queued', message: null })
    .where(and(eq(loops.id, id), ne(loops.state, 'finished')));
  return dispatchLoop(actor, id);
}

/** A running loop stops within about a second. What it has kept so far still becomes a proposal, at no further cost. */
export async function cancelLoop(actor: Actor, id: string): Promise<Loop> {
  const { status } = await requireLoopRow(actor, id, 'change');
  if (status === 'finished') throw new SkillgaugeError('conflict', 'This loop has finished already.');
  await db().update(loops).set({ cancel_requested: true }).where(eq(loops.id, id));
  // Where no process has it, this one winds it up from what is stored.
  await executeLoop(actor, id);
  return getLoop(actor, id);
}

export function queuedLoops(): Promise<{ loop_id: string }[]> {
  const waiting = and(eq(loops.state, 'open'), awaitsWorker(loops, 'loop'));
  return db().select({ loop_id: loops.id }).from(loops).where(waiting);
}

/** A worker's turn at it. When `shutdown` aborts, it goes back to the queue with all that it has done. */
export async function workQueuedLoop(actor: Actor, id: string, shutdown: AbortSignal): Promise<void> {
  if ((await requireLoopRow(actor, id)).state !== 'open' || (await isPaused('loop', id))) return;
  await executeLoop(actor, id, shutdown);
}
