import { bigint, boolean, doublePrecision, index, integer, jsonb, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import type { AssertionResult, ReplayedPart } from '@/core/records/capture';
import type { SkillRef } from '@/core/records/record';
import { captures } from './captures';
import { runs } from './runs';

/** What a capture that belongs to a run adds to its row. The capture store writes both together. */
export const trials = pgTable(
  'trials',
  {
    capture_id: uuid()
      .primaryKey()
      .references(() => captures.id, { onDelete: 'cascade' }),
    run_id: uuid()
      .notNull()
      .references(() => runs.id, { onDelete: 'cascade' }),
    prompt_id: text().notNull(),
    prompt_text: text().notNull(),
    trial: integer().notNull(),
    errored: boolean().notNull(),
    passed: boolean().notNull(),
    untimed_score: doublePrecision().notNull(),
    tool_schema_tokens: bigint({ mode: 'number' }),
    assertions: jsonb().$type<AssertionResult[]>().notNull(),
    skills: jsonb().$type<SkillRef[]>().notNull(),
    replayed: jsonb().$type<ReplayedPart>(),
  },
  (table) => [index().on(table.run_id, table.prompt_id)],
);

export type TrialRow = typeof trials.$inferSelect;
