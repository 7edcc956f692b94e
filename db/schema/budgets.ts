import { boolean, doublePrecision, integer, pgTable, text } from 'drizzle-orm/pg-core';
import { instant } from './column-types';
import { teams } from './teams';

export const budgets = pgTable('budgets', {
  team: text()
    .primaryKey()
    .references(() => teams.name),
  monthly_usd: doublePrecision().notNull(),
  thresholds: integer().array().notNull(),
  tz: text().notNull(),
  stop: boolean().notNull().default(false),
  /** The end of the month, once a budget with `stop` is spent. Every gateway and worker keeps it up to date. */
  stopped_until: instant(),
});
