import { boolean, index, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import type { TeamRole } from '@/core/access/actor';
import { teams } from './teams';
import { users } from './users';

/** A person may have two rows for a team, one given by hand and one by their groups. The higher role counts. */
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
    from_groups: boolean().notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.user_id, table.team, table.from_groups] }), index().on(table.team)],
);
