import { and, arrayContained, arrayContains, desc, eq, getTableColumns, not, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Actor } from '@/core/access/actor';
import { isUuid } from '@/core/digest';
import { SkillgaugeError } from '@/core/errors';
import { pageLimit } from '@/core/input-fields';
import { isSimulatedModel } from '@/core/models/simulated';
import type { Review } from '@/core/review/review';
import { isUnderWay } from '@/core/review/wording';
import { db } from '@/db/client';
import { reviewTasks } from '@/db/schema/reviews';
import { authorize, authorizeAnywhere, teamsWith } from '@/services/authorize';
import { awaitsWorker, isHeld } from '@/services/tasks/take-task';
import { parseTeamInput } from '@/services/team-named';
import { IS_UNFINISHED } from './work-review';

export const reviewQuerySchema = z.object({ team: z.string().optional(), limit: pageLimit.default(20) });

/** A review's counts span its teams, so it takes a reader of them all. */
async function findReviews(actor: Actor, condition: SQL | undefined, limit: number): Promise<Review[]> {
  authorizeAnywhere(actor, 'read');
  const isReadable = actor.admin
    ? undefined
    : and(arrayContained(reviewTasks.teams, teamsWith(actor, 'read')), sql`${reviewTasks.teams} <> '{}'`);
  const rows = await db()
    .select({ ...getTableColumns(reviewTasks), is_held: isHeld(reviewTasks) })
    .from(reviewTasks)
    .where(and(condition, isReadable))
    .orderBy(desc(reviewTasks.created_at))
    .limit(limit);
  return rows.map(({ is_held, ...row }) => ({
    id: row.id,
    teams: row.teams,
    model: row.model,
    simulated: isSimulatedModel(row.model),
    // Its process has died, and only a worker's review is taken up again.
    status: isUnderWay(row) && !is_held ? (row.for_workers ? 'queued' : 'interrupted') : row.status,
    message: row.message,
    turns: row.turns,
    reviewed: row.reviewed,
    corrections: row.corrections,
    unanswered: row.unanswered,
    budget_usd: row.max_cost_usd,
    spent_usd: row.spent_usd ?? (row.unpriced_tokens > 0 ? null : 0),
    tokens: row.spent_tokens ?? 0,
    created_at: row.created_at,
  }));
}

export async function getReview(actor: Actor, id: string): Promise<Review> {
  const [review] = isUuid(id) ? await findReviews(actor, eq(reviewTasks.id, id), 1) : [];
  if (!review) throw new SkillgaugeError('not_found', `There is no review "${id}".`);
  return review;
}

/** Newest first. */
export async function listReviews(actor: Actor, input: object): Promise<Review[]> {
  const { team, limit } = await parseTeamInput(actor, reviewQuerySchema, input);
  return findReviews(actor, team ? arrayContains(reviewTasks.teams, [team]) : undefined, limit);
}

/** What it has saved stays. */
export async function cancelReview(actor: Actor, id: string): Promise<Review> {
  for (const team of (await getReview(actor, id)).teams) authorize(actor, 'change', team);
  const isOpen = and(eq(reviewTasks.id, id), IS_UNFINISHED);
  await db().update(reviewTasks).set({ cancel_requested: true }).where(isOpen);
  await db()
    .update(reviewTasks)
    .set({ status: 'cancelled', message: 'It was cancelled.', filters: null })
    .where(and(isOpen, not(isHeld(reviewTasks))));
  return getReview(actor, id);
}

export function queuedReviews(): Promise<{ review_id: string }[]> {
  return db()
    .select({ review_id: reviewTasks.id })
    .from(reviewTasks)
    .where(sql`${IS_UNFINISHED} and ${awaitsWorker(reviewTasks, 'review')}`);
}
