import { and, eq, isNotNull, lte, sql } from 'drizzle-orm';
import type { Actor } from '@/core/access/actor';
import { SkillgaugeError } from '@/core/errors';
import { type ReviewSchedule, reviewScheduleRequestSchema } from '@/core/review/review';
import { db } from '@/db/client';
import { reviewTasks } from '@/db/schema/reviews';
import { teams } from '@/db/schema/teams';
import { recordAudit } from '@/services/audit/record-audit';
import { authorize, permittedTeams } from '@/services/authorize';
import { notPaused, pausedKey, unpause } from '@/services/tasks/paused';
import { enqueue } from '@/services/tasks/queue/enqueue';
import { parseTeamInput } from '@/services/team-named';
import { chooseModel, reviewableTeams } from './start-review';
import { IS_UNFINISHED } from './work-review';

const SCHEDULE = {
  team: teams.name,
  budget_usd: teams.review_budget_usd,
  model: teams.review_model,
  usage_only: sql<boolean>`not ${teams.keep_content}`,
};

/** Of the teams that the actor administers. */
export function listReviewSchedules(actor: Actor): Promise<ReviewSchedule[]> {
  return db()
    .select(SCHEDULE)
    .from(teams)
    .where(permittedTeams(actor, 'administer', teams.name))
    .orderBy(teams.name);
}

/** A schedule keeps the model that it was saved with, so that a new key never sends a team's sessions to another provider. */
export async function setReviewSchedule(actor: Actor, input: object): Promise<ReviewSchedule> {
  const { team, budget_usd: given, model: named } = await parseTeamInput(actor, reviewScheduleRequestSchema, input);
  authorize(actor, 'administer', team);
  const budget_usd = given === 'off' ? null : given;
  if (budget_usd !== null) await reviewableTeams(actor, team);
  const model = budget_usd === null ? null : chooseModel(named);
  const saved = await db().transaction(async (tx) => {
    // The time of the next review stays, so that saving again does not spend the day's budget twice.
    const review_due_at = sql`coalesce(${teams.review_due_at}, now())`;
    const [row] = await tx
      .update(teams)
      .set({ review_budget_usd: budget_usd, review_model: model, review_due_at })
      .where(eq(teams.name, team))
      .returning(SCHEDULE);
    if (!row) throw new SkillgaugeError('not_found', `There is no team "${team}".`);
    const detail = { daily_budget_usd: given, model };
    await recordAudit(actor, { action: 'team.review', team, target: team, detail }, tx);
    return row;
  });
  await unpause(pausedKey('daily_review', team));
  return saved;
}

/** Queues the daily reviews that are due. A team whose last one still waits gets none, so budgets never pile up. */
export async function fireReviewSchedules(): Promise<void> {
  const isWaiting = sql`exists (
    select from ${reviewTasks} where ${IS_UNFINISHED} and ${reviewTasks.for_workers} and ${reviewTasks.teams} = array[${teams.name}])`;
  const created = await db().transaction(async (tx) => {
    const due = await tx
      .update(teams)
      .set({ review_due_at: sql`now() + interval '1 day'` })
      .where(
        and(
          isNotNull(teams.review_budget_usd),
          eq(teams.keep_content, true),
          lte(teams.review_due_at, sql`now()`),
          notPaused('daily_review', teams.name),
          sql`not ${isWaiting}`,
        ),
      )
      .returning(SCHEDULE);
    const tasks = due.flatMap(({ team, model, budget_usd }) =>
      model && budget_usd ? { teams: [team], filters: {}, model, max_cost_usd: budget_usd, for_workers: true } : [],
    );
    return tasks.length > 0 ? tx.insert(reviewTasks).values(tasks).returning({ review_id: reviewTasks.id }) : [];
  });
  for (const job of created) await enqueue('review', job);
}
