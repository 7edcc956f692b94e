import { pgTable, text, unique, uuid } from 'drizzle-orm/pg-core';
import { instant } from './column-types';
import { teams } from './teams';

export const runs = pgTable(
  'runs',
  {
    id: uuid().primaryKey().defaultRandom(),
    team: text()
      .notNull()
      .references(() => teams.name),
    /** What a capture's `run` key refers to. */
    name: text().notNull(),
    project: text(),
    status: text({ enum: ['queued', 'running', 'complete', 'incomplete', 'cancelled'] })
      .notNull()
      .default('complete'),
    created_at: instant().notNull().defaultNow(),
  },
  (table) => [unique().on(table.team, table.name)],
);
