import { setTimeout as sleep } from 'node:timers/promises';
import { eq, inArray, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { sum } from '@/core/arithmetic';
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
import { PAUSED_BY_BUDGET, wouldPause } from '@/services/tasks/pausable';
import { isPaused } from '@/services/tasks/paused';
import { isHeld, takeTask } from '@/services/tasks/take-task';
import { knownTopics, type Reviewer, reviewTurns } from './review-turns';
import { type Batch, loadTurns, unreadBatches } from './unread-turns';

const CONCURRENCY = 4;

export const IS_UNFINISHED = inArray(reviewTasks.status, ['queued', 'running']);

/** Throws if this process lacks the model's provider or key. */
export function openReviewModel(model: string): ModelClient {
  return openModel(model, { timeout_seconds: 300, max_retries: 3 });
}

/** False if another live review is reading the session. */
async function claim(executor: string, { team, session }: Batch): Promise<boolean> {
  const setWhere = sql`${reviewClaims.executor} = ${executor} or not exists (
    select from ${reviewTasks} where ${reviewTasks.executor} = ${reviewClaims.executor} and ${isHeld(reviewTasks)})`;
  const claimed = await db()
    .insert(reviewClaims)
    .values({ key: asUuid(digest(`${team}\0${session}`)), executor })
    .onConflictDoUpdate({ target: reviewClaims.key, set: { executor }, setWhere })
    .returning();
  return claimed.length > 0;
}

/**
 * Sends the batches in order, a few at a time, and returns those that another review has claimed or whose team is
 * stopped. After a failure no request is begun, and those under way, which are paid for, are still saved.
 */
async function readBatches(reviewer: Reviewer, executor: string, batches: Batch[]): Promise<Batch[]> {
  const left: Batch[] = [];
  const errors: unknown[] = [];
  const underWay = new Set<Promise<unknown>>();
  try {
    for (const batch of batches) {
      if (underWay.size === CONCURRENCY) await Promise.race(underWay);
      reviewer.signal.throwIfAborted();
      if (errors.length > 0) break;
      if ((await wouldPause(batch.team)) || !(await claim(executor, batch))) {
        left.push(batch);
        continue;
      }
      const turns = await loadTurns(batch);
      if (turns.length === 0) continue;
      const request: Promise<unknown> = reviewTurns(reviewer, batch, turns, await knownTopics(batch.team))
        .catch((error: unknown) => errors.push(error))
        .finally(() => underWay.delete(request));
      underWay.add(request);
      // The first goes alone, since it tells whether the model answers at all, and gives the others its topics.
      if (batch === batches[0]) await request;
    }
  } finally {
    await Promise.all(underWay);
    await db().delete(reviewClaims).where(eq(reviewClaims.executor, executor));
  }
  if (errors.length > 0) throw errors[0];
  return left;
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
    changes: { status: 'running', unanswered: 0, message: null },
    signal: options.signal,
  });
  if (!task) return;
  const { row, signal } = task;
  let ending: Pick<ReviewTaskRow, 'status' | 'message'> = { status: 'complete', message: null };
  let onlyStoppedLeft = false;
  try {
    for (const team of row.teams) await refreshTeam(team);
    let batches = await unreadBatches(row.teams, options.filters ?? reviewFiltersSchema.parse(row.filters));
    await task.save({ turns: row.reviewed + sum(batches.map(({ turn_ids }) => turn_ids.length)) });
    const meter = await openMeter({
      max_cost_usd: row.max_cost_usd,
      spent: row,
      onSpend: storeSpendIn(reviewTasks, id),
    });
    const reviewer = { actor, id, client: openReviewModel(row.model), meter, signal };
    while (batches.length > 0) {
      batches = await readBatches(reviewer, row.executor ?? id, batches);
      const teamsLeft = [...new Set(batches.map(({ team }) => team))];
      if (batches.length > 0 && (await Promise.all(teamsLeft.map(wouldPause))).every(Boolean)) throw PAUSED_BY_BUDGET;
      // The other review may stop early, or have been killed, so what it has claimed is looked at again.
      if (batches.length > 0) await sleep(beatMs(), undefined, { signal });
    }
  } catch (error) {
    ending = endingOf(error, signal);
    onlyStoppedLeft = error === PAUSED_BY_BUDGET && !signal.aborted;
  }
  const goesOn = ending.status === 'interrupted' && row.for_workers;
  await task.release(
    goesOn ? { status: 'queued', message: onlyStoppedLeft ? ending.message : null } : { ...ending, filters: null },
  );
}

export async function workQueuedReview(actor: Actor, id: string, signal: AbortSignal): Promise<void> {
  if (!(await isPaused('review', id))) await workReview(actor, id, { signal });
}
