import { doublePrecision, integer, pgTable, text } from 'drizzle-orm/pg-core';
import { teams } from './teams';

export const budgets = pgTable('budgets', {
  team: text()
    .primaryKey()
    .references(() => teams.name),
  monthly_usd: doublePrecision().notNull(),
  thresholds: integer().array().notNull(),
  tz: text().notNull(),
});
