import { index, integer, pgTable, text } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** The counters of the sign-in rate limit, which every `web` process shares. */
export const passwordAttempts = pgTable(
  'password_attempts',
  {
    /** A hash of what is counted, since people type passwords into the email field too. */
    bucket: text().primaryKey(),
    count: integer().notNull(),
    ends_at: instant().notNull(),
  },
  (table) => [index().on(table.ends_at)],
);
