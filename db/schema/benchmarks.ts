import { boolean, doublePrecision, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';
import { teams } from './teams';

/** What ties runs into one history. The prompts stay in the file, and each run pins its own copy. */
export const benchmarks = pgTable('benchmarks', {
  /** Derived from the team and the path (for imported runs, the project), so it is known before the row exists. */
  id: uuid().primaryKey(),
  team: text()
    .notNull()
    .references(() => teams.name),
  /** Relative to the workspace; null for a project's imported runs. */
  path: text(),
  project: text(),
  /** New runs are compared with this one, in place of the previous run. */
  baseline_id: uuid(),
  cron: text(),
  time_zone: text(),
  /** The schedule mirrors the file's `schedule` key. One that a person set here takes its place. */
  cron_from_file: boolean().notNull().default(false),
  /** The spending cap of each scheduled run, in place of the file's. */
  schedule_cap_usd: doublePrecision(),
  next_run_at: instant(),
  /** Why the last scheduled run could not start. */
  schedule_error: text(),
});

export type BenchmarkRow = typeof benchmarks.$inferSelect;
