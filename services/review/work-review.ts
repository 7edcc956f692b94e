import { setTimeout as sleep } from 'node:timers/promises';
import { and, eq, inArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
import { batchesOf } from '@/core/batches';
import { asUuid, digest } from '@/core/digest';
import type { ModelClient } from '@/core/models/model-call';
import { type ReviewFilters, reviewFiltersSchema } from '@/core/review/review';
import { RunStop } from '@/core/runs/run-stop';
import { maskSecrets } from '@/core/secrets/mask';
import { excerpt, storableText } from '@/core/text';
import { db } from '@/db/client';
import { type ReviewTaskRow, reviewClaims, reviewTasks } from '@/db/schema/reviews';
import { refreshTeam } from '@/services/captures/analysis/refresh-sessions';
import { openMeter, storeSpendIn } from '@/services/runs/metered-call';
import { openModel } from '@/services/runs/open-model';
import { beatMs } from '@/services/tasks/heartbeat';
import { isPaused } from '@/services/tasks/paused';
import { isHeld, takeTask } from '@/services/tasks/take-task';
import { type Reviewer, reviewTurns } from './review-turns';
import { type UnreadSession, unreadSessions } from './unread-turns';

export const TURNS_PER_REQUEST = 20;
const CONCURRENCY = 4;

export const IS_UNFINISHED = inArray(reviewTasks.status, ['queued', 'running']);

/** Throws if this process lacks the model's provider or key. */
export function openReviewModel(model: string): ModelClient {
  return openModel(model, { timeout_seconds: 300, max_retries: 3 });
}

/** Runs `work` unless another live review is reading the session, and says whether it did. */
async function withClaim(
  executor: string,
  { team, session }: UnreadSession,
  work: () => Promise<void>,
): Promise<boolean> {
  const key = asUuid(digest(`${team}\0${session}`));
  const setWhere = sql`not exists (
    select from ${reviewTasks} where ${reviewTasks.executor} = ${reviewClaims.executor} and ${isHeld(reviewTasks)})`;
  const claimed = await db()
    .insert(reviewClaims)
    .values({ key, executor })
    .onConflictDoUpdate({ target: reviewClaims.key, set: { executor }, setWhere })
    .returning();
  if (claimed.length === 0) return false;
  try {
    await work();
    return true;
  } finally {
    await db()
      .delete(reviewClaims)
      .where(and(eq(reviewClaims.key, key), eq(reviewClaims.executor, executor)));
  }
}

/** After a failure no request is begun, and those under way, which are paid for, are still saved. */
async function readSessions(reviewer: Reviewer, executor: string, sessions: UnreadSession[]): Promise<void> {
  const waiting = sessions.toReversed();
  const errors: unknown[] = [];
  async function read(session: UnreadSession): Promise<void> {
    for (const ids of batchesOf(session.turn_ids, TURNS_PER_REQUEST)) {
      reviewer.signal.throwIfAborted();
      if (errors.length === 0) await reviewTurns(reviewer, session, ids);
    }
  }
  async function keepReading(): Promise<void> {
    while (errors.length === 0) {
      const session = waiting.pop();
      if (!session) return;
      if (await withClaim(executor, session, () => read(session))) continue;
      // The other review may stop early, or have been killed, so the session is looked at again last.
      waiting.unshift(session);
      await sleep(beatMs(), undefined, { signal: reviewer.signal });
    }
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, () => keepReading().catch((error) => errors.push(error))));
  if (errors.length > 0) throw errors[0];
}

function endingOf(error: unknown, signal: AbortSignal): Pick<ReviewTaskRow, 'status' | 'message'> {
  const cause: unknown = signal.aborted ? signal.reason : error;
  if (signal.aborted && !(cause instanceof RunStop)) return { status: 'cancelled', message: 'It was cancelled.' };
  const { reason, message } = cause instanceof RunStop ? cause : RunStop.from(cause);
  const status = reason === 'budget' || reason === 'cancelled' || reason === 'interrupted' ? reason : 'error';
  return { status, message: storableText(excerpt(maskSecrets(message), 500)) };
}

/** Does a review in this process. It is safe to repeat: what was saved is not read again, and what was spent counts. */
export async function workReview(
  actor: Actor,
  id: string,
  options: { signal?: AbortSignal; filters?: ReviewFilters } = {},
): Promise<void> {
  const task = await takeTask(reviewTasks, eq(reviewTasks.id, id), {
    unfinished: IS_UNFINISHED,
    cancelled: sql`${reviewTasks.cancel_requested}`,
    changes: { status: 'running', unanswered: 0 },
    signal: options.signal,
  });
  if (!task) return;
  const { row, signal } = task;
  let ending: Pick<ReviewTaskRow, 'status' | 'message'> = { status: 'complete', message: null };
  try {
    for (const team of row.teams) await refreshTeam(team);
    const sessions = await unreadSessions(row.teams, options.filters ?? reviewFiltersSchema.parse(row.filters));
    await task.save({ turns: row.reviewed + sum(sessions.map(({ turn_ids }) => turn_ids.length)) });
    const meter = await openMeter({
      max_cost_usd: row.max_cost_usd,
      spent: row,
      onSpend: storeSpendIn(reviewTasks, id),
    });
    await readSessions({ actor, id, client: openReviewModel(row.model), meter, signal }, row.executor ?? id, sessions);
  } catch (error) {
    ending = endingOf(error, signal);
  }
  const goesOn = ending.status === 'interrupted' && row.for_workers;
  await task.release(goesOn ? { status: 'queued' } : { ...ending, filters: null });
}

export async function workQueuedReview(actor: Actor, id: string, signal: AbortSignal): Promise<void> {
  if (!(await isPaused('review', id))) await workReview(actor, id, { signal });
}
