import { boolean, pgTable, text } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

export const teams = pgTable('teams', {
  name: text().primaryKey(),
  /** False for a team that keeps usage only. */
  keep_content: boolean().notNull().default(true),
  created_at: instant().notNull().defaultNow(),
});
