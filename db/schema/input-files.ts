import { pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { bytea } from './column-types';
import { teams } from './teams';

/** The content of the files that runs copy into their trials, once a team. A run's spec lists their hashes. */
export const inputFiles = pgTable(
  'input_files',
  {
    team: text()
      .notNull()
      .references(() => teams.name),
    hash: text().notNull(),
    content: bytea().notNull(),
  },
  (table) => [primaryKey({ columns: [table.team, table.hash] })],
);
