import { sql } from 'drizzle-orm';
import { bigint, boolean, doublePrecision, index, integer, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** A turn that a model has read. The row goes when the content of the turn's message does. */
export const reviews = pgTable(
  'reviews',
  {
    turn_id: uuid().primaryKey(),
    /** The turn's `capture_id`. */
    capture_id: uuid().notNull(),
    reviewed_at: instant().notNull().defaultNow(),
    team: text().notNull(),
    model: text().notNull(),
    /** What was wrong, in one sentence. Null if the person's message corrects nothing. */
    correction: text(),
    /** The person's own words for it. */
    quote: text(),
    /** A few words that the same correction has in other sessions too. */
    topic: text(),
    /** The skill that is to blame, if any. */
    skill: text(),
    /** For a correction: every capture that the model was shown, and so may have quoted. */
    source_ids: uuid().array(),
  },
  (table) => [
    index('reviews_capture').on(table.capture_id),
    index('reviews_topics').on(table.team, table.reviewed_at).where(sql`${table.topic} is not null`),
  ],
);

/** One use of `review`, by a command, the dashboard or a schedule. It holds no content. */
export const reviewTasks = pgTable(
  'review_tasks',
  {
    id: uuid().primaryKey().defaultRandom(),
    teams: text().array().notNull(),
    /** For the workers, and only until it ends, since they may name a user or a session. */
    filters: jsonb().$type<Record<string, string | undefined>>(),
    model: text().notNull(),
    max_cost_usd: doublePrecision().notNull(),
    status: text()
      .$type<'queued' | 'running' | 'complete' | 'budget' | 'cancelled' | 'interrupted' | 'error'>()
      .notNull()
      .default('queued'),
    message: text(),
    /** The turns that were unread when it began. */
    turns: integer().notNull().default(0),
    reviewed: integer().notNull().default(0),
    corrections: integer().notNull().default(0),
    unanswered: integer().notNull().default(0),
    spent_usd: doublePrecision(),
    spent_tokens: bigint({ mode: 'number' }),
    unpriced_tokens: bigint({ mode: 'number' }).notNull().default(0),
    for_workers: boolean().notNull(),
    cancel_requested: boolean().notNull().default(false),
    executor: uuid(),
    heartbeat_at: instant(),
    created_at: instant().notNull().defaultNow(),
  },
  (table) => [index('review_tasks_time').on(table.created_at)],
);

export type ReviewTaskRow = typeof reviewTasks.$inferSelect;

/** The sessions that reviews are reading now. A claim lapses with the heartbeat of its executor's task. */
export const reviewClaims = pgTable('review_claims', {
  /** A hash of the team and the session. */
  key: uuid().primaryKey(),
  executor: uuid().notNull(),
});
