import { index, pgTable, text, uuid } from 'drizzle-orm/pg-core';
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
  },
  (table) => [index('reviews_capture').on(table.capture_id)],
);
