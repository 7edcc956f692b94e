import { index, pgTable, text, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** Not tied to `captures` by a key, since a call in a later state replaces its row under the same id. */
export const annotations = pgTable(
  'annotations',
  {
    id: uuid().primaryKey().defaultRandom(),
    capture_id: uuid().notNull(),
    note: text().notNull(),
    author: text().notNull(),
    created_at: instant().notNull().defaultNow(),
  },
  (table) => [index('annotations_capture').on(table.capture_id)],
);
