import { bigint, boolean, doublePrecision, index, integer, json, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import type { Draft, StoredTest } from '@/core/drafts/draft';
import { instant } from './column-types';
import { teams } from './teams';

/** One use of `draft`, with its steps so far. */
export const drafts = pgTable(
  'drafts',
  {
    id: uuid().primaryKey().defaultRandom(),
    team: text()
      .notNull()
      .references(() => teams.name),
    skill: text().notNull(),
    version: integer().notNull(),
    /** The skill's own file: relative to the workspace if inside it. */
    skill_path: text().notNull(),
    model: text().notNull(),
    drafter_model: text().notNull(),
    agent: text().$type<Draft['agent']>().notNull(),
    trials: integer().notNull(),

    status: text().$type<Draft['status']>().notNull().default('queued'),
    stage: text().$type<Draft['stage']>().notNull().default('writing'),
    message: text(),
    /** How often the model has answered. */
    answers: integer().notNull().default(0),
    /** `json`, since `jsonb` would reorder each test's keys and refuse a NUL in its files. */
    tests: json().$type<StoredTest[]>().notNull().default([]),
    real_uses: integer().notNull().default(0),
    /** The captures that the model was shown, and so may have quoted. */
    source_ids: uuid().array().notNull().default([]),
    run_id: uuid(),
    baseline_id: uuid(),
    file: text(),

    max_cost_usd: doublePrecision().notNull(),
    spent_usd: doublePrecision(),
    spent_tokens: bigint({ mode: 'number' }),
    unpriced_tokens: bigint({ mode: 'number' }).notNull().default(0),
    for_workers: boolean().notNull(),
    cancel_requested: boolean().notNull().default(false),
    executor: uuid(),
    heartbeat_at: instant(),
    started_by: text().notNull(),
    created_at: instant().notNull().defaultNow(),
  },
  (table) => [index('drafts_skill').on(table.team, table.skill, table.created_at)],
);

export type DraftRow = typeof drafts.$inferSelect;
