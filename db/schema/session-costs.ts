import { index, numeric, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { instant } from './column-types';

/** Each session that has cost anything, so that the most expensive are found without adding up the rest. */
export const sessionCosts = pgTable(
  'session_costs',
  {
    /** No capture with a cost lies outside these. Deleting one does not narrow them. */
    earliest: instant().notNull(),
    latest: instant().notNull(),
    session: text().notNull(),
    team: text().notNull(),
    cost_pico: numeric().notNull(),
  },
  (table) => [primaryKey({ columns: [table.session, table.team] }), index('session_costs_cost').on(table.cost_pico)],
);
