import { eq, ne } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { isDatabaseDown } from '@/core/database-errors';
import { isSkillgaugeError, messageOf } from '@/core/errors';
import { pointOf } from '@/core/loops/loop-progress';
import { isInterruption, RunStop } from '@/core/runs/run-stop';
import { storableText } from '@/core/text';
import { db } from '@/db/client';
import { loops } from '@/db/schema/loops';
import { proposals } from '@/db/schema/proposals';
import { takeTask } from '@/services/tasks/take-task';
import { finalProposal } from './final-proposal';
import { type LoopContext, openLoopContext } from './loop-context';
import { requireLoopRow } from './loop-rows';
import { openSearch, runRounds, type Search, type Stop } from './search';

const UNFINISHED = 'The loop stopped before it was fully tested.';
const NO_FIRST_RUN = 'The budget ran out before the benchmark had run once. Raise it, and start again.';

/** Why a step ended early: the abort if there was one, since that causes other errors, and otherwise the error. */
function causeOf(error: unknown, signal: AbortSignal): unknown {
  if (!signal.aborted) return error;
  return signal.reason instanceof RunStop ? signal.reason : new RunStop('cancelled', 'The loop was cancelled.');
}

async function workLoop(context: LoopContext): Promise<void> {
  const { row, save } = context.task;
  let search: Search | undefined;
  let stop: Stop;
  try {
    search = await openSearch(context);
    stop = await runRounds(context, search);
  } catch (error) {
    const cause = causeOf(error, context.signal);
    if (!(cause instanceof RunStop) || (cause.reason !== 'budget' && cause.reason !== 'cancelled')) throw cause;
    stop = { stop_reason: cause.reason, message: cause.reason === 'budget' && !search ? NO_FIRST_RUN : undefined };
  }
  for (const entry of row.history)
    if (entry.status === 'testing') Object.assign(entry, { status: 'discarded', reason: entry.reason ?? UNFINISHED });
  await save({ ...stop, history: row.history, best: search && pointOf(search.leader.trials) });

  const proposal = search && (await finalProposal(context, search));
  await db().transaction(async (tx) => {
    const [made] = proposal ? await tx.insert(proposals).values(proposal).returning({ id: proposals.id }) : [];
    await save({ state: 'finished', stage: null, proposal_id: made?.id }, tx);
  });
}

/**
 * Takes a loop to its end in this process, from wherever it was left. One that has finished, or that a live process
 * has, is left alone. `signal` cancels it; aborted with a `RunStop` whose reason is `interrupted`, it leaves it open.
 */
export async function executeLoop(actor: Actor, id: string, signal?: AbortSignal): Promise<void> {
  await requireLoopRow(actor, id, 'change');
  const task = await takeTask(loops, eq(loops.id, id), {
    unfinished: ne(loops.state, 'finished'),
    cancelled: eq(loops.cancel_requested, true),
    changes: { state: 'open', message: null },
    signal,
  });
  if (!task) return;
  try {
    await workLoop(await openLoopContext(actor, task));
  } catch (error) {
    const cause = causeOf(error, task.signal);
    if (isInterruption(cause)) return;
    if (task.row.for_workers && isDatabaseDown(cause)) throw cause;
    await task.save({ state: 'failed', stage: null, message: storableText(messageOf(cause)) });
    if (!(cause instanceof RunStop || isSkillgaugeError(cause))) throw cause;
  } finally {
    await task.release();
  }
}
