import { bigint, boolean, doublePrecision, index, integer, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import type { LoopCandidate, LoopPoint, LoopStopReason } from '@/core/loops/loop';
import type { Stage } from '@/core/proposals/proposal';
import { instant } from './column-types';
import { proposals } from './proposals';
import { runs } from './runs';
import { teams } from './teams';

export const loops = pgTable(
  'loops',
  {
    id: uuid().primaryKey().defaultRandom(),
    team: text()
      .notNull()
      .references(() => teams.name),
    skill: text(),
    model: text().notNull(),
    benchmark_id: uuid(),
    run_id: uuid()
      .notNull()
      .references(() => runs.id),
    target: doublePrecision().notNull(),
    max_rounds: integer().notNull(),
    /** How many edits a round asks for. */
    candidates: integer().notNull(),
    max_cost_usd: doublePrecision().notNull(),
    max_tokens: bigint({ mode: 'number' }).notNull(),
    spent_usd: doublePrecision(),
    spent_tokens: bigint({ mode: 'number' }),
    unpriced_tokens: bigint({ mode: 'number' }).notNull().default(0),

    /** An `open` loop is queued, running or interrupted, according to its heartbeat. */
    state: text().$type<'open' | 'failed' | 'finished'>().notNull().default('open'),
    for_workers: boolean().notNull(),
    /** The process that is at work on it, for as long as `heartbeat_at` is fresh. */
    executor: uuid(),
    heartbeat_at: instant(),
    cancel_requested: boolean().notNull().default(false),
    stage: text().$type<Stage>().default('queued'),
    rounds: integer().notNull().default(0),
    history: jsonb().$type<LoopCandidate[]>().notNull().default([]),
    /** How often an outage has broken off each of its tests, by the test's place in the loop. */
    outages: jsonb().$type<Record<string, number>>().notNull().default({}),
    start: jsonb().$type<LoopPoint>(),
    best: jsonb().$type<LoopPoint>(),
    /** Set before the test split is run, so that no round can follow it. */
    stop_reason: text().$type<LoopStopReason>(),
    message: text(),
    proposal_id: uuid().references(() => proposals.id),

    created_by: text().notNull(),
    created_at: instant().notNull().defaultNow(),
  },
  (table) => [index('loops_time').on(table.created_at), index('loops_state').on(table.state)],
);

export type LoopRow = typeof loops.$inferSelect;
