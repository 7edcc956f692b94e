import { index, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { TeamRole } from '@/core/access/actor';
import { teams } from './teams';
import { users } from './users';

export const memberships = pgTable(
  'memberships',
  {
    user_id: text()
      .notNull()
      .references(() => users.id, { onDelete: 'cascade' }),
    team: text()
      .notNull()
      .references(() => teams.name),
    role: text().$type<TeamRole>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.user_id, table.team] }), index().on(table.team)],
);
